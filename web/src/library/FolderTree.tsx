import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { catalog } from "../state/catalog";
import { useStore } from "../state/store";
import { filter } from "../state/view";
import { fileOf, number, px, toggled } from "../ui/format";
import { scrollToShow, useViewport } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { ancestorsOf, folderTree, shownFolders, type Folder } from "./folders";

const rowHeight = 26;
const indent = 12;

export function FolderTree() {
  const element = useRef<HTMLDivElement>(null);
  const viewport = useViewport(element);
  const { assets } = useStore(catalog);
  const { folder: chosen } = useStore(filter);
  const [open, setOpen] = useState([""]);
  const root = useMemo(() => folderTree(assets), [assets]);
  const rows = useMemo(() => shownFolders(root, open), [root, open]);
  const at = rows.findIndex((folder) => folder.path === chosen);

  useLayoutEffect(() => setOpen((open) => [...new Set([...open, ...ancestorsOf(chosen)])]), [chosen]);
  useLayoutEffect(() => {
    if (at >= 0) scrollToShow(element.current!, at * rowHeight, (at + 1) * rowHeight);
  }, [at]);

  const choose = (folder: Folder | undefined) => folder && filter.set({ folder: folder.path });
  const fold = (folder: Folder) => setOpen(toggled(open, folder.path));

  function onKeyDown(event: KeyboardEvent) {
    const folder = rows[at] ?? root;
    const isOpen = open.includes(folder.path) && folder.children.length > 0;
    const actions: Record<string, (() => void) | undefined> = {
      ArrowDown: () => choose(rows[at + 1]),
      ArrowUp: () => choose(rows[at - 1]),
      ArrowRight: () => (isOpen ? choose(folder.children[0]) : fold(folder)),
      ArrowLeft: () => (isOpen ? fold(folder) : choose(folder.parent)),
      Home: () => choose(root),
      End: () => choose(rows.at(-1)),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }

  const first = Math.max(Math.floor(viewport.top / rowHeight) - 4, 0);
  return (
    <div
      ref={element}
      class="tree"
      role="tree"
      aria-label="Folders"
      aria-activedescendant={`folder-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div class="sheet" style={{ height: px(rows.length * rowHeight) }}>
        {rows.slice(first, first + Math.ceil(viewport.height / rowHeight) + 8).map((folder, offset) => (
          <div
            key={folder.path}
            id={`folder-${first + offset}`}
            class="side-row"
            role="treeitem"
            aria-level={folder.depth + 1}
            aria-selected={folder.path === chosen}
            aria-expanded={folder.children.length > 0 ? open.includes(folder.path) : undefined}
            title={folder.path}
            style={{ top: px((first + offset) * rowHeight), paddingLeft: px(folder.depth * indent) }}
            onClick={() => choose(folder)}
            onDblClick={() => fold(folder)}
          >
            <span
              class="twisty"
              onClick={(event) => {
                event.stopPropagation();
                fold(folder);
              }}
            >
              {folder.children.length > 0 && <Icon name={open.includes(folder.path) ? "down" : "right"} />}
            </span>
            <Icon name="folder" />
            <span class="name">{fileOf(folder.path) || "All assets"}</span>
            <span class="tally">{number(folder.total)}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
