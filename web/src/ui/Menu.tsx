import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp, px } from "./format";
import { Icon, type IconName } from "./Icon";

export interface MenuItem {
  label: string;
  icon: IconName;
  shortcut?: string;
  run: () => void;
}

export function Menu({ x, y, items, onClose }: { x: number; y: number; items: MenuItem[]; onClose: () => void }) {
  const element = useRef<HTMLDivElement>(null);
  const buttons = () => [...element.current!.querySelectorAll("button")];

  useLayoutEffect(() => {
    const menu = element.current!;
    menu.style.left = px(clamp(x, 0, innerWidth - menu.offsetWidth - 4));
    menu.style.top = px(clamp(y, 0, innerHeight - menu.offsetHeight - 4));
    buttons()[0].focus();
    const closeIfOutside = (event: Event) => menu.contains(event.target as Node) || onClose();
    addEventListener("pointerdown", closeIfOutside);
    return () => removeEventListener("pointerdown", closeIfOutside);
  }, [x, y]);

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    const all = buttons();
    const at = all.indexOf(document.activeElement as HTMLButtonElement);
    if (event.key === "Escape" || event.key === "Tab") onClose();
    else if (event.key === "ArrowDown") all[(at + 1) % all.length].focus();
    else if (event.key === "ArrowUp") all.at(at - 1)?.focus();
    else return;
    event.preventDefault();
  }

  return (
    <div ref={element} class="menu" role="menu" onKeyDown={onKeyDown} onContextMenu={(event) => event.preventDefault()}>
      {items.map(({ label, icon, shortcut, run }) => (
        <button
          key={label}
          role="menuitem"
          onClick={() => {
            onClose();
            run();
          }}
        >
          <Icon name={icon} />
          {label}
          {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
        </button>
      ))}
    </div>
  );
}
