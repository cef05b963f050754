import { useMemo, useState } from "preact/hooks";
import type { Extent, Preview, TextureDump } from "../api/types";
import { IconButton, Segments, Select } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { useLoad } from "../ui/hooks";
import { fitted, ImagePane } from "./ImagePane";
import { complete, describeTexel, difference, isolate, toCanvas, type Channels, type Pixels } from "./pixels";
import { loadSides } from "./preview";

export const extentText = ({ width, height }: Extent) => `${width}×${height}`;

const channelChoices = (["rgba", "rgb", "r", "g", "b", "a"] as const).map((value) => ({
  value,
  label: value.toUpperCase(),
}));
const gainChoices = [0, 1, 4, 16].map((value) => ({ value, label: value === 0 ? "Result" : `Difference ×${value}` }));
const faces = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];

function sliceNames({ shape, layers = 1 }: TextureDump) {
  const names = Array.from({ length: layers }, (_, layer) => `Layer ${layer}`);
  if (shape !== "cube") return names;
  return names.flatMap((name) => faces.map((face) => (layers > 1 ? `${name}, ${face}` : `Face ${face}`)));
}

const numbered = (labels: string[]) => labels.map((label, value) => ({ value, label }));

/** The source beside the result, or beside what compression lost. */
export function Comparison({ preview }: { preview: Preview }) {
  const { texture } = preview;
  const levels = (texture.levels ?? [texture]).map((extent, level) => `Mip ${level}: ${extentText(extent)}`);
  const slices = sliceNames(texture);
  const [camera, setCamera] = useState(fitted);
  const [point, setPoint] = useState<[number, number]>();
  const [channels, setChannels] = useState<Channels>(texture.alpha === "data" ? "rgb" : "rgba");
  const [gain, setGain] = useState(0);
  const [chosen, setChosen] = useState({ level: 0, slice: 0 });
  // A change of settings may leave fewer of either.
  const level = Math.min(chosen.level, levels.length - 1);
  const slice = Math.min(chosen.slice, slices.length - 1);

  const { value: sides, error } = useLoad(
    (signal) => loadSides(preview, level, slice, gain > 0, signal),
    [preview, level, slice, gain > 0],
  );
  const { source, result, reference } = sides ?? {};
  const isDifference = gain > 0 && reference !== undefined;
  const left = useMemo(() => source && toCanvas(isolate(source, channels)), [source, channels]);
  const right = useMemo(() => {
    if (!result) return undefined;
    if (isDifference) return toCanvas(difference(result, reference, channels, gain));
    // A single channel is shown as it is stored.
    const holdsNormals = preview.settings.renormalize?.value === true;
    return toCanvas(
      isolate(channels.length > 1 ? complete(result, texture.format ?? "", holdsNormals) : result, channels),
    );
  }, [sides, channels, gain]);
  const detail = (pixels?: Pixels) => pixels && (point ? describeTexel(pixels, ...point) : extentText(pixels));
  const linked = { camera, onCamera: setCamera, onPoint: setPoint };

  return (
    <>
      <div class="stage panes">
        <ImagePane label="Source" detail={detail(source)} image={left} {...linked} />
        <ImagePane label={isDifference ? "Difference" : "Result"} detail={detail(result)} image={right} {...linked} />
      </div>
      <div class="row">
        <Segments label="Channels" value={channels} choices={channelChoices} onChange={setChannels} />
        <Select
          label="Mip"
          value={level}
          choices={numbered(levels)}
          onChange={(level) => setChosen({ level, slice })}
        />
        {slices.length > 1 && (
          <Select
            label="Slice"
            value={slice}
            choices={numbered(slices)}
            onChange={(slice) => setChosen({ level, slice })}
          />
        )}
        <Select label="View" value={gain} choices={gainChoices} onChange={setGain} />
        <IconButton icon="fit" label="Fit" onClick={() => setCamera(fitted)} />
      </div>
      {error && <Diagnostics items={[error]} />}
    </>
  );
}
