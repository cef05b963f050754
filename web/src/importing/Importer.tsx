import { useLayoutEffect, useState } from "preact/hooks";
import { complain } from "../state/actions";
import { useStore } from "../state/store";
import { Placeholder } from "../ui/controls";
import { fromDrop, fromList, importing, startImport } from "./files";
import { ImportDialog } from "./ImportDialog";

export const chooseFiles = () => document.getElementById("import-files")?.click();

/** Takes files that are dropped anywhere on the page, or chosen in the system's dialog. */
export function Importer() {
  const { batch, files } = useStore(importing);
  // Entering a child fires before leaving its parent, so only a count tells whether the drag is still here.
  const [depth, setDepth] = useState(0);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", handle?: (transfer: DataTransfer) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          handle?.(event.dataTransfer);
        },
        { signal: controller.signal },
      );
    on("dragenter", () => setDepth((depth) => depth + 1));
    on("dragleave", () => setDepth((depth) => Math.max(depth - 1, 0)));
    on("dragover");
    on("drop", (transfer) => {
      setDepth(0);
      fromDrop(transfer).then(startImport, complain);
    });
    return () => controller.abort();
  }, []);

  return (
    <>
      <input
        id="import-files"
        type="file"
        multiple
        hidden
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) startImport(fromList(input.files));
          input.value = "";
        }}
      />
      {depth > 0 && (
        <div class="drop-veil">
          <Placeholder icon="import" title="Drop to import">
            You choose what is written next.
          </Placeholder>
        </div>
      )}
      {files.length > 0 && <ImportDialog key={batch} batch={batch} files={files} />}
    </>
  );
}
