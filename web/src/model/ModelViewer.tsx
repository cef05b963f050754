import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getJson, toDiagnostic } from "../api/client";
import type { ClipDump, Diagnostic, Product } from "../api/types";
import { Check, IconButton, Placeholder, Select } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { count, fileOf } from "../ui/format";
import { useLoad, useSize } from "../ui/hooks";
import { loadModel, namesEnding } from "./load";
import type { Model } from "./Model";
import { Timeline } from "./Timeline";
import { Viewport } from "./Viewport";

interface Props {
  products: Product[];
  platform: string;
  version: string;
}

function Stage({ model, products, platform, version }: Props & { model: Model }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const viewport = useRef<Viewport>(null);
  const size = useSize(canvas);
  const clipNames = namesEnding(products, ".anim");
  const triangles = useMemo(() => model.triangleCounts(), [model]);
  const [chosenLevel, setLevel] = useState(0);
  const [chosenClip, setClip] = useState(namesEnding(products, ".mesh").length === 0 ? clipNames[0] : "");
  const [bones, setBones] = useState(!model.hasMesh);
  const [wires, setWires] = useState(false);
  const [failure, setFailure] = useState<Diagnostic>();
  const level = Math.min(chosenLevel, triangles.length - 1);
  const clipName = clipNames.includes(chosenClip) ? chosenClip : "";
  const { value: clip, error } = useLoad(
    async (signal) =>
      clipName ? getJson<ClipDump>("dump", { name: clipName, platform, frames: 1 }, signal) : undefined,
    [clipName, platform, version],
  );

  function pose(time: number) {
    model.pose(clip, time);
    viewport.current?.follow();
  }

  useLayoutEffect(() => {
    const made = new Viewport(canvas.current!, model, (error) => setFailure(toDiagnostic(error)));
    if (viewport.current) made.lookAs(viewport.current);
    viewport.current = made;
    return () => made.dispose();
  }, [model]);
  useLayoutEffect(() => {
    if (!clip) pose(0);
    // Bare joints may lie far from where they rest.
    else if (!model.hasMesh) viewport.current!.fit();
  }, [clip]);
  useLayoutEffect(() => {
    model.showLevel(level);
    model.showWires(wires);
    model.skeletonLines.visible = bones;
    viewport.current!.redraw();
  }, [model, level, wires, bones, size]);

  const joints = model.rig.bones.length;
  return (
    <>
      <div class="stage">
        <canvas
          ref={canvas}
          role="img"
          aria-label="3D preview"
          tabIndex={0}
          onKeyDown={(event) =>
            !event.ctrlKey && !event.metaKey && viewport.current!.press(event.key) && event.preventDefault()
          }
        />
      </div>
      <div class="row">
        {model.hasMesh && (
          <>
            <Select
              label="Level of detail"
              value={level}
              choices={triangles.map((total, value) => ({ value, label: `LOD ${value}: ${count(total, "triangle")}` }))}
              onChange={setLevel}
            />
            <Check checked={wires} onChange={setWires}>
              Wires
            </Check>
          </>
        )}
        {joints > 0 && (
          <Check checked={bones} onChange={setBones}>
            Skeleton <span class="tally">{count(joints, "joint")}</span>
          </Check>
        )}
        <span class="spacer" />
        <IconButton icon="fit" label="Fit" onClick={() => viewport.current!.fit()} />
      </div>
      {clipNames.length > 0 && (
        <div class="row timeline">
          <Select
            label="Clip"
            value={clipName}
            choices={["", ...clipNames].map((value) => ({
              value,
              label: fileOf(value).replace(/\.anim$/, "") || "Rest pose",
            }))}
            onChange={setClip}
          />
          {clip ? <Timeline clip={clip} onTime={pose} /> : <span class="tally">{count(clipNames.length, "clip")}</span>}
        </div>
      )}
      {clip && !model.rig.fits(clip) && <p class="remark">This clip doesn't fit the skeleton as it is built now.</p>}
      <Diagnostics items={[error, failure].filter((item) => item !== undefined)} />
    </>
  );
}

export function ModelViewer(props: Props) {
  const { products, platform, version } = props;
  const { value: model, error } = useLoad(
    (signal) => loadModel(products, { platform, textureSize: 1024, signal }),
    [platform, version, JSON.stringify(products)],
  );
  if (model && !error) return <Stage {...props} model={model} />;
  return error ? (
    <Placeholder icon="warning" title="No preview">
      {error.message}
    </Placeholder>
  ) : (
    <Placeholder icon="working" title="Loading" />
  );
}
