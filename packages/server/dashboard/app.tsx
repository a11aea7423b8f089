import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { get, type Session, UNAUTHORIZED } from "./api.js";
import { useLoad, useWindowEvent } from "./hooks.js";
import { href, readPlace, scopeOf } from "./location.js";
import { CalibrationPage } from "./pages/calibration.js";
import { OverviewPage } from "./pages/overview.js";
import type { PageProps } from "./pages/page.js";
import { ReviewPage } from "./pages/review.js";
import { RunPage } from "./pages/run.js";
import { RunsPage } from "./pages/runs.js";
import { SignIn } from "./pages/sign-in.js";
import { Brand } from "./parts/brand.js";
import { Empty, Loaded } from "./parts/states.js";

const PAGES = new Map<string, { title: string; Page(props: PageProps): VNode }>([
  ["", { title: "Overview", Page: OverviewPage }],
  ["runs", { title: "Runs", Page: RunsPage }],
  ["run", { title: "Run", Page: RunPage }],
  ["review", { title: "Review", Page: ReviewPage }],
  ["calibration", { title: "Calibration", Page: CalibrationPage }],
]);
const TABS = [...PAGES].filter(([page]) => page !== "run");

function NotFound(): VNode {
  return (
    <Empty title="There is no such page">
      <a href={href("")}>Go to the overview</a>
    </Empty>
  );
}

export function App(): VNode {
  const [{ page, params }, setPlace] = useState(readPlace(location.hash));
  const [needsToken, setNeedsToken] = useState(false);
  const session = useLoad(() => get<Session>("session"), null);
  const main = useRef<HTMLElement>(null);
  const { title, Page } = PAGES.get(page) ?? { title: "Not found", Page: NotFound };

  useWindowEvent(UNAUTHORIZED, () => setNeedsToken(true));
  useWindowEvent("hashchange", () => {
    const next = readPlace(location.hash);
    // A new page is read from its top, but a new filter leaves the focus on its control.
    if (next.page !== page) main.current?.focus({ preventScroll: true });
    if (next.page !== page) scrollTo(0, 0);
    setPlace(next);
  });
  useEffect(() => {
    document.title = `${title} · Spotcheck`;
  }, [title]);

  function onSignedIn(): void {
    setNeedsToken(false);
    session.reload();
  }

  if (needsToken) return <SignIn onDone={onSignedIn} />;
  const current = page === "run" ? "runs" : page;
  const scope = page === "run" ? {} : scopeOf(params);
  return (
    <>
      <header class="top">
        <Brand />
        <nav aria-label="Pages">
          {TABS.map(([tab, { title }]) => (
            <a key={tab} href={href(tab, scope)} aria-current={tab === current && "page"}>
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <Loaded from={session}>{(data) => <Page params={params} session={data} />}</Loaded>
      </main>
    </>
  );
}
