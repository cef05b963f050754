import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ClipDump } from "../api/types";
import { IconButton } from "../ui/controls";

export function Timeline({ clip, onTime }: { clip: ClipDump; onTime: (time: number) => void }) {
  const [time, setTime] = useState(0);
  const [isPlaying, setPlaying] = useState(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  useLayoutEffect(() => onTime(time), [time, clip, onTime]);
  useEffect(() => {
    if (!isPlaying || clip.duration <= 0) return;
    const start = performance.now() - time * 1000;
    let request = requestAnimationFrame(function advance() {
      setTime(((performance.now() - start) / 1000) % clip.duration);
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying, clip]);

  const frame = Math.round(time * clip.rate);
  return (
    <>
      <IconButton
        icon={isPlaying ? "pause" : "play"}
        label={isPlaying ? "Pause" : "Play"}
        onClick={() => setPlaying(!isPlaying)}
      />
      <input
        type="range"
        aria-label="Frame"
        min={0}
        max={clip.frames.length - 1}
        value={frame}
        onInput={(event) => {
          setPlaying(false);
          setTime(event.currentTarget.valueAsNumber / clip.rate);
        }}
      />
      <span class="tally frame">
        {frame} / {clip.frames.length - 1}
      </span>
    </>
  );
}
