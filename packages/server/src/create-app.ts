import { type Spotcheck, SpotcheckError } from "@spotcheck/core";
import type { TraceAssemblerOptions } from "@spotcheck/otel/traces";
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
import { failure, OTLP_PATHS } from "./otlp/exchange.js";
import { TraceReceiver } from "./otlp/trace-receiver.js";
import { dashboardResponse } from "./pages/dashboard.js";
import { traceLink } from "./pages/trace-url.js";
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
  /** How spans that are sent to `POST /v1/traces` are held until their run is whole. */
  traces?: TraceAssemblerOptions | undefined;
  /** Where a run's page links to for its trace, such as `"https://jaeger.example.com/trace/{traceId}"`. */
  traceUrl?: string | undefined;
}

export interface App extends Hono {
  /** Observes the traces that are still held, and takes no more. Call it before closing the instance. */
  close(): Promise<void>;
}

type Answer = (request: Request) => Response | Promise<Response>;
type Refuse = (error: HttpError, request: Request) => Response | Promise<Response>;

const METRICS_HEADERS = { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" };

function checkOptions(options: AppOptions): void {
  const { spotcheck, token, authorize, allowedHosts, basePath, traces, traceUrl, ...unknown } =
    options;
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
  const isOtlp = Object.values(OTLP_PATHS).some((path) => pathname.endsWith(path));
  const allow = isOtlp ? "POST" : methods.join(", ");
  // A route's own method ends up here when the path before it is wrong.
  return allow && !allow.includes(method)
    ? new HttpError("method-not-allowed", `Use ${allow} here, not ${method}.`, { Allow: allow })
    : new HttpError("not-found", "There is no such route. api/openapi.json lists them all.");
}

/** The dashboard and the HTTP API, as a Hono app that works under any path. */
export function createApp(options: AppOptions): App {
  checkOptions(options);
  const { spotcheck, token, authorize = () => true, allowedHosts = [], basePath = "/" } = options;
  const hosts = parseAllowedHosts(allowedHosts);
  const checkToken = token === undefined ? undefined : tokenCheck(token);
  const faults = new Faults(spotcheck);
  const receiver = new TraceReceiver(spotcheck, options.traces);
  const link = options.traceUrl === undefined ? undefined : traceLink(options.traceUrl);
  const app = new Hono().basePath(basePath);

  // No middleware is on "*", where it would reach the routes of an app that mounts this one.
  function add(method: string, path: string, answer: Answer, refuse?: Refuse): void {
    app.on(method, path, protectiveHeaders, async ({ req }) => {
      try {
        return await answer(req.raw);
      } catch (thrown) {
        const error = await faults.explain(thrown);
        return refuse?.(error, req.raw) ?? error.toResponse();
      }
    });
  }

  function addOpen(method: string, path: string, answer: Answer, refuse?: Refuse): void {
    add(
      method,
      path,
      (request) => {
        checkHostAndOrigin(request, hosts);
        return answer(request);
      },
      refuse,
    );
  }

  /** The one way in to the data. */
  async function viewFor(request: Request): Promise<View> {
    checkToken?.(request);
    const tenantId = tenantOf(await authorize(request));
    const whole = wholeView(spotcheck, link);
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

  for (const [signal, path] of Object.entries(OTLP_PATHS)) {
    const answer: Answer = async (request) => {
      const { tenantId } = await viewFor(request);
      return signal === "traces" ? receiver.receive(request, tenantId) : receiver.discard(request);
    };
    addOpen("POST", path, answer, failure);
  }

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
  return Object.assign(app, { close: () => receiver.close() });
}
