import { type Spotcheck, SpotcheckError } from "@spotcheck/core";
import { Hono } from "hono";
import { type Authorize, tenantOf } from "./access/authorize.js";
import { protectiveHeaders } from "./access/headers.js";
import { checkHostAndOrigin, parseAllowedHosts } from "./access/hosts.js";
import { tokenCheck } from "./access/token.js";
import { openApiDocument } from "./api/openapi.js";
import { readBody, readQuery, validate } from "./api/read-input.js";
import { ROUTES } from "./api/routes/index.js";
import { Faults } from "./faults.js";
import { HttpError } from "./http-error.js";
import { dashboardResponse } from "./pages/dashboard.js";
import { readMetrics } from "./views/metrics.js";
import { tenantView } from "./views/tenant-view.js";
import { type View, wholeView } from "./views/view.js";

export interface AppOptions {
  spotcheck: Spotcheck;
  /** If set, every data route needs it as a bearer token. */
  token?: string | undefined;
  /**
   * Called for each request for data, after the token check. Return `true` to grant every tenant,
   * `{ tenantId }` to confine the caller to one, or `false` to refuse.
   */
  authorize?: Authorize | undefined;
  /** The host names to answer to, beside loopback's, or `"*"`. Needs `token` or `authorize`. */
  allowedHosts?: readonly string[] | undefined;
  /** The path to answer under, such as `"/quality"`, for a host that passes requests on whole. */
  basePath?: string | undefined;
}

type Answer = (request: Request) => Response | Promise<Response>;

const METRICS_HEADERS = { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" };

function checkOptions(options: AppOptions): void {
  const { spotcheck, token, authorize, allowedHosts, basePath, ...unknown } = options;
  const fail = (message: string): never => {
    throw new SpotcheckError("invalid-config", message);
  };
  // A misspelt `authorize` that was ignored would show every tenant to everyone.
  for (const key of Object.keys(unknown)) fail(`There is no server option "${key}".`);
  if (typeof spotcheck?.summary !== "function") fail("Pass { spotcheck }, from createSpotcheck.");
  if (allowedHosts?.length && token === undefined && !authorize) {
    fail("allowedHosts opens transcripts to other machines, so it needs a token or authorize.");
  }
}

function noSuchRoute({ method, url }: Request): HttpError {
  const { pathname } = new URL(url);
  const methods = ROUTES.filter(({ path }) => pathname.endsWith(path)).map((route) => route.method);
  const allow = methods.join(", ");
  return allow
    ? new HttpError("method-not-allowed", `Use ${allow} here, not ${method}.`, { Allow: allow })
    : new HttpError("not-found", "There is no such route. api/openapi.json lists them all.");
}

/** The dashboard and the HTTP API, as a Hono app that works under any path. */
export function createApp(options: AppOptions): Hono {
  checkOptions(options);
  const { spotcheck, token, authorize = () => true, allowedHosts = [], basePath = "/" } = options;
  const hosts = parseAllowedHosts(allowedHosts);
  const checkToken = token === undefined ? undefined : tokenCheck(token);
  const faults = new Faults(spotcheck);
  const app = new Hono().basePath(basePath);

  // No middleware is on "*", where it would reach the routes of an app that mounts this one.
  function add(method: string, path: string, answer: Answer): void {
    app.on(method, path, protectiveHeaders, async ({ req }) => {
      try {
        return await answer(req.raw);
      } catch (thrown) {
        return (await faults.explain(thrown)).toResponse();
      }
    });
  }

  function addOpen(method: string, path: string, answer: Answer): void {
    add(method, path, (request) => {
      checkHostAndOrigin(request, hosts);
      return answer(request);
    });
  }

  /** The one way in to the data. */
  async function viewFor(request: Request): Promise<View> {
    checkToken?.(request);
    const tenantId = tenantOf(await authorize(request));
    const whole = wholeView(spotcheck);
    return tenantId === undefined ? whole : tenantView(whole, tenantId);
  }

  for (const { method, path, input, handle } of ROUTES) {
    addOpen(method, path, async (request) => {
      const view = await viewFor(request);
      const given = method === "GET" ? readQuery(request) : await readBody(request);
      return Response.json(await handle(view, validate(input, given)));
    });
  }
  addOpen("GET", "/metrics", async (request) => {
    return new Response(await readMetrics(await viewFor(request)), { headers: METRICS_HEADERS });
  });

  // Probes call by whatever address the machine has, so the Host is not checked.
  add("GET", "/health", async () => {
    return (await faults.checkStore())?.toResponse() ?? Response.json({ status: "ok" });
  });

  let document: object | undefined;
  addOpen("GET", "/api/openapi.json", () => {
    document ??= openApiDocument(ROUTES);
    return Response.json(document);
  });
  addOpen("ALL", "/api/*", (request) => noSuchRoute(request).toResponse());
  app.notFound(({ req }) => noSuchRoute(req.raw).toResponse());

  addOpen("GET", "/", dashboardResponse);
  // Once mounted, "/" matches only the path without a trailing slash. This matches it with one.
  addOpen("GET", "/:nothing{.{0}}", dashboardResponse);
  return app;
}
