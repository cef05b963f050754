import { useEffect, useRef, useState } from "preact/hooks";
import { getBlob, getJson } from "../api/client";
import type { Product, SoundDump } from "../api/types";
import { Figures, Placeholder } from "../ui/controls";
import { bytes, duration, titled } from "../ui/format";
import { useLoad, useObjectUrl } from "../ui/hooks";

const columns = 400;
/** Decoding more than this for a picture would take hundreds of megabytes. */
const longestWaveformSeconds = 600;

/** An SVG path of each column's peak, in a box from -1 to 1. Empty if the browser can't decode the sound. */
async function waveform(sound: Blob) {
  const audio = await new OfflineAudioContext(1, 1, 16000)
    .decodeAudioData(await sound.arrayBuffer())
    .catch(() => undefined);
  if (!audio) return "";
  const peaks = new Float32Array(columns);
  for (let channel = 0; channel < audio.numberOfChannels; channel++) {
    audio.getChannelData(channel).forEach((sample, at) => {
      const column = Math.floor((at * columns) / audio.length);
      peaks[column] = Math.max(peaks[column], Math.abs(sample));
    });
  }
  return Array.from(peaks, (peak, x) => `M${x + 0.5} ${-peak - 0.005}V${peak + 0.005}`).join("");
}

export function SoundPlayer({ product, platform, version }: { product: Product; platform: string; version: string }) {
  const audio = useRef<HTMLAudioElement>(null);
  const [played, setPlayed] = useState(0);
  const [isPlaying, setPlaying] = useState(false);
  const { value, error } = useLoad(
    async (signal) => {
      const query = { name: product.name, platform };
      const [sound, facts] = await Promise.all([
        getBlob("product", query, signal),
        getJson<SoundDump>("dump", query, signal),
      ]);
      return { sound, facts, path: facts.seconds <= longestWaveformSeconds ? await waveform(sound) : "" };
    },
    [product.name, platform, version],
  );
  const url = useObjectUrl(value?.sound);
  const followAudio = () => setPlayed(audio.current?.currentTime ?? 0);
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(followAudio, 33);
    return () => clearInterval(timer);
  }, [isPlaying]);

  if (error)
    return (
      <Placeholder icon="warning" title="No preview">
        {error.message}
      </Placeholder>
    );
  if (!value) return <Placeholder icon="working" title="Loading" />;
  const { seconds, frames, loop, format, rate, channels } = value.facts;
  const seek = (event: MouseEvent & { currentTarget: Element }) => {
    const box = event.currentTarget.getBoundingClientRect();
    audio.current!.currentTime = ((event.clientX - box.left) / box.width) * seconds;
  };
  return (
    <>
      <svg
        class="stage waveform"
        viewBox={`0 -1.1 ${columns} 2.2`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Waveform"
        onClick={seek}
      >
        {loop && (
          <rect
            x={(loop.start / frames) * columns}
            width={((loop.end - loop.start) / frames) * columns}
            y={-2}
            height={4}
          />
        )}
        <path d={value.path} />
        <path class="playhead" d={`M${(played / (seconds || 1)) * columns} -2v4`} />
      </svg>
      <div class="row">
        <audio
          ref={audio}
          controls
          src={url}
          onPlay={() => setPlaying(true)}
          onPause={() => setPlaying(false)}
          onTimeUpdate={followAudio}
        />
      </div>
      <Figures
        items={[
          ["Format", titled(format), `${rate} Hz, ${["mono", "stereo"][channels - 1] ?? `${channels} channels`}`],
          [
            "Length",
            duration(seconds),
            loop ? `loops ${duration(loop.start / rate)} to ${duration(loop.end / rate)}` : "no loop",
          ],
          ["Size", bytes(product.size)],
        ]}
      />
    </>
  );
}
