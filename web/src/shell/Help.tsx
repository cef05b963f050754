import { panels } from "../state/view";
import { Dialog } from "../ui/Dialog";

const sections: Record<string, [keys: string, action: string][]> = {
  Anywhere: [
    ["/", "Search"],
    ["C", "Convert the selection"],
    ["G", "Switch between the grid and the list"],
    ["I", "Import files"],
    ["J", "Show or hide the conversions"],
    ["Esc", "Go back, or close the inspector"],
    ["?", "Show these keys"],
  ],
  Assets: [
    ["Arrows Home End PgUp PgDn", "Move; with Shift, select a range"],
    ["Ctrl+Arrows Space", "Move without selecting; select or unselect"],
    ["Ctrl+A", "Select all that match"],
    ["Enter", "Fill the window with the inspector"],
    ["Shift+F10", "Open the menu"],
  ],
  Inspector: [
    ["Ctrl+S", "Save the settings"],
    ["Ctrl+Enter", "Generate: save, then convert"],
    ["Arrows + -", "Pan a texture or turn a model; zoom"],
    ["0 1", "Fit; show a texture at 100%"],
  ],
};

export function Help() {
  return (
    <Dialog title="Keyboard" onClose={() => panels.set({ help: false })}>
      <div class="dialog-body">
        {Object.entries(sections).map(([title, rows]) => (
          <>
            <h3>{title}</h3>
            <ul class="pairs">
              {rows.map(([keys, action]) => (
                <li>
                  <span class="name">{action}</span>
                  {keys.split(" ").map((key) => (
                    <kbd>{key}</kbd>
                  ))}
                </li>
              ))}
            </ul>
          </>
        ))}
      </div>
    </Dialog>
  );
}
