import { chooseFiles } from "../importing/Importer";
import { focusAssets } from "../library/AssetList";
import { editMca, isSourceProject } from "../source/mca";
import { agent } from "../state/agent";
import { isDark, preferences } from "../state/preferences";
import { useStore } from "../state/store";
import { filter, panels } from "../state/view";
import { IconButton } from "../ui/controls";
import { Icon } from "../ui/Icon";

function Search() {
  const { search } = useStore(filter);
  return (
    <div class="search">
      <Icon name="search" />
      <input
        id="search"
        type="search"
        aria-label="Search assets"
        placeholder="Search assets"
        autocomplete="off"
        spellcheck={false}
        value={search}
        onInput={(event) => {
          filter.set({ search: event.currentTarget.value });
          panels.set({ inspectorWide: false });
        }}
        onKeyDown={(event) => {
          if (!["ArrowDown", "Enter", "Escape"].includes(event.key)) return;
          event.preventDefault();
          if (event.key === "Escape") filter.set({ search: "" });
          focusAssets();
        }}
      />
      {!search && <kbd>/</kbd>}
    </div>
  );
}

export function Header() {
  const { project, connection } = useStore(agent);
  useStore(preferences);
  return (
    <header class="top">
      <div class="brand">
        <Icon name="flame" />
        <h1>Smelt</h1>
        <span class="name" title={project?.root}>
          {project?.name}
        </span>
      </div>
      <Search />
      <div class="tools">
        {connection === "live" && (
          <span
            class="state good"
            title={project?.polling ? "Changes are found by scanning" : "Changes are seen as they happen"}
          >
            <Icon name="done" />
            {project?.polling ? "Polling" : "Watching"}
          </span>
        )}
        {isSourceProject() && (
          <button onClick={() => editMca("")}>
            <Icon name="plus" />
            New asset
          </button>
        )}
        <button onClick={chooseFiles}>
          <Icon name="import" />
          Import
        </button>
        <IconButton
          icon={isDark() ? "sun" : "moon"}
          label={isDark() ? "Light theme" : "Dark theme"}
          onClick={() => preferences.set({ theme: isDark() ? "light" : "dark" })}
        />
        <IconButton icon="keyboard" label="Keyboard shortcuts" onClick={() => panels.set({ help: true })} />
      </div>
    </header>
  );
}
