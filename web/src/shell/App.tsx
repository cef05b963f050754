import { useLayoutEffect } from "preact/hooks";
import { Conversions } from "../conversions/Conversions";
import { Importer } from "../importing/Importer";
import { Inspector } from "../inspector/Inspector";
import { focusAssets } from "../library/AssetList";
import { Library } from "../library/Library";
import { Sidebar } from "../library/Sidebar";
import { McaDialog } from "../source/McaDialog";
import { agent } from "../state/agent";
import { catalog } from "../state/catalog";
import { useStore } from "../state/store";
import { panels, selection } from "../state/view";
import { Header } from "./Header";
import { Help } from "./Help";
import { Banner, Toast, Unavailable } from "./notices";

function Workspace() {
  const { cursor } = useStore(selection);
  const isWide = useStore(panels).inspectorWide && cursor !== undefined;
  useLayoutEffect(() => {
    if (isWide) document.getElementById("inspector")?.focus();
    else if (document.activeElement?.id !== "search") focusAssets();
  }, [isWide]);
  return (
    <main>
      {/* Covered, not removed, so that it keeps its place. */}
      <div class="browsing" inert={isWide}>
        <Sidebar />
        <div class="middle">
          <Library />
          <Conversions />
        </div>
      </div>
      {cursor !== undefined && <Inspector name={cursor} />}
    </main>
  );
}

export function App() {
  const { connection, project } = useStore(agent);
  const { loaded } = useStore(catalog);
  const { help } = useStore(panels);
  useLayoutEffect(() => void (document.title = project ? `${project.name} · Smelt` : "Smelt"), [project]);
  if (!loaded || connection === "refused") return <Unavailable />;
  return (
    <>
      <Header />
      <Banner />
      <Workspace />
      <Importer />
      <McaDialog />
      <Toast />
      {help && <Help />}
    </>
  );
}
