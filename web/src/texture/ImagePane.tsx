import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../ui/format";
import { useSize } from "../ui/hooks";

/** In shares of the image, so that panes of any resolution show the same part. A zoom of 1 fits the pane. */
export interface Camera {
  zoom: number;
  u: number;
  v: number;
}

export const fitted: Camera = { zoom: 1, u: 0.5, v: 0.5 };

interface Props {
  label: string;
  detail?: string;
  image?: OffscreenCanvas | ImageBitmap;
  camera: Camera;
  onCamera: (camera: Camera) => void;
  /** Told where the pointer is in the image, or that it has left. */
  onPoint?: (point: [u: number, v: number] | undefined) => void;
}

const checkSize = 8;
const zoomStep = 1.5;
const keyPan = 40;

function checks(context: CanvasRenderingContext2D) {
  const tile = new OffscreenCanvas(2 * checkSize, 2 * checkSize);
  const pen = tile.getContext("2d")!;
  pen.fillStyle = "#8883";
  pen.fillRect(0, 0, checkSize, checkSize);
  pen.fillRect(checkSize, checkSize, checkSize, checkSize);
  return context.createPattern(tile, "repeat")!;
}

export function ImagePane({ label, detail, image, camera, onCamera, onPoint }: Props) {
  const element = useRef<HTMLCanvasElement>(null);
  const pane = useSize(element);
  const scale = image ? Math.min(pane.width / image.width, pane.height / image.height) * camera.zoom : 1;
  const [width, height] = [(image?.width ?? 1) * scale, (image?.height ?? 1) * scale];
  const [left, top] = [pane.width / 2 - camera.u * width, pane.height / 2 - camera.v * height].map(Math.round);

  useLayoutEffect(() => {
    const canvas = element.current!;
    canvas.width = pane.width * devicePixelRatio;
    canvas.height = pane.height * devicePixelRatio;
    if (!image || canvas.width * canvas.height === 0) return;
    const context = canvas.getContext("2d")!;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.fillStyle = checks(context);
    context.fillRect(left, top, width, height);
    // Enlarged texels stay sharp, since they are what is being judged.
    context.imageSmoothingEnabled = scale * devicePixelRatio < 1;
    context.imageSmoothingQuality = "high";
    context.drawImage(image, left, top, width, height);
  }, [image, camera, pane]);

  const move = (zoom: number, u: number, v: number) => onCamera({ zoom, u: clamp(u, 0, 1), v: clamp(v, 0, 1) });
  const pan = (x: number, y: number) => move(camera.zoom, camera.u + x / width, camera.v + y / height);

  /** Keeps the point at this offset from the pane's centre still. */
  function zoomBy(factor: number, x = 0, y = 0) {
    const zoom = clamp(camera.zoom * factor, 0.25, 1024);
    const pull = 1 - camera.zoom / zoom;
    move(zoom, camera.u + (x / width) * pull, camera.v + (y / height) * pull);
  }

  function onPointerMove(event: PointerEvent) {
    if (element.current!.hasPointerCapture(event.pointerId)) return pan(-event.movementX, -event.movementY);
    const [u, v] = [(event.offsetX - left) / width, (event.offsetY - top) / height];
    onPoint?.(u >= 0 && u < 1 && v >= 0 && v < 1 ? [u, v] : undefined);
  }

  const keys: Record<string, (() => void) | undefined> = {
    "+": () => zoomBy(zoomStep),
    "=": () => zoomBy(zoomStep),
    "-": () => zoomBy(1 / zoomStep),
    "0": () => onCamera(fitted),
    "1": () => zoomBy(1 / (scale * devicePixelRatio)),
    ArrowLeft: () => pan(-keyPan, 0),
    ArrowRight: () => pan(keyPan, 0),
    ArrowUp: () => pan(0, -keyPan),
    ArrowDown: () => pan(0, keyPan),
  };

  return (
    <figure class="pane">
      <canvas
        ref={element}
        role="img"
        aria-label={label}
        tabIndex={0}
        onWheel={(event) => {
          event.preventDefault();
          zoomBy(
            zoomStep ** clamp(-event.deltaY / 100, -1, 1),
            event.offsetX - pane.width / 2,
            event.offsetY - pane.height / 2,
          );
        }}
        onPointerDown={(event) => event.button === 0 && event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onPointerLeave={() => onPoint?.(undefined)}
        onDblClick={() => onCamera(fitted)}
        onKeyDown={(event) => {
          if (event.ctrlKey || event.metaKey || !keys[event.key]) return;
          event.preventDefault();
          keys[event.key]?.();
        }}
      />
      <figcaption>
        <strong>{label}</strong>
        <span class="name">{detail}</span>
        {image && <span>{Math.round(scale * devicePixelRatio * 100)}%</span>}
      </figcaption>
    </figure>
  );
}
