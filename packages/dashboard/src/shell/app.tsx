import { type ReactNode, useEffect } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useEvents } from "../api/events.ts";
import { post } from "../api/request.ts";
import { HomePage } from "../home/home-page.tsx";
import { LoopPage } from "../loop/loop-page.tsx";
import { RunPage } from "../run/run-page.tsx";
import { Problem } from "../ui/loaded.tsx";
import logo from "./logo.svg";

const CONNECTION = { connecting: "Connecting", live: "Live", lost: "Reconnecting" };

export function App(): ReactNode {
  const connection = useEvents();
  const page = useLocation()[0].split("/").slice(0, 5).join("/");
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top, and a new tab does not
  useEffect(() => void scrollTo(0, 0), [page]);

  return (
    <>
      <a className="skip button" href="#main">
        Skip to content
      </a>
      <header className="masthead">
        <nav aria-label="Site">
          <Link href="/" className="brand">
            <img src={logo} alt="" width={22} height={22} />
            Loopyard
          </Link>
          <a href="/queues">Queues</a>
          <span className={`connection ${connection}`}>{CONNECTION[connection]}</span>
          <button type="button" onClick={() => post("/logout").then(() => location.assign("/login"))}>
            Sign out
          </button>
        </nav>
      </header>
      <main id="main">
        {connection === "lost" && (
          <p role="alert" className="notice amber">
            The controller is not answering, so this page may be out of date. It keeps trying. A local run's controller
            exits once nothing needs it; <code>loopyard serve</code> starts one that stays.
          </p>
        )}
        <Switch key={page}>
          <Route path="/runs/:run/loops/:loop/passes/:pass/:tab?">{(params) => <LoopPage {...params} />}</Route>
          <Route path="/runs/:run/loops/:loop/gates/:gate">{(params) => <LoopPage {...params} />}</Route>
          <Route path="/runs/:run/loops/:loop/:tab?">{(params) => <LoopPage {...params} />}</Route>
          <Route path="/runs/:run">{({ run }) => <RunPage id={run} />}</Route>
          <Route path={/^\/(runs\/?)?$/} component={HomePage} />
          <Route>
            <Problem message="There is no such page." />
          </Route>
        </Switch>
      </main>
    </>
  );
}
