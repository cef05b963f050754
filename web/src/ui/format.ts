export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const fileOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

const numbers = new Intl.NumberFormat("en");
export const number = (value: number) => numbers.format(value);

export function count(amount: number, noun: string) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function bytes(size: number) {
  if (size < 1024) return `${size} B`;
  return size < 1024 ** 2 ? `${(size / 1024).toFixed(1)} KiB` : `${(size / 1024 ** 2).toFixed(1)} MiB`;
}

export function duration(seconds: number) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/** `animation_set` or `animationSet` becomes "Animation set". */
export function titled(identifier: string) {
  const words = identifier
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (start) => ` ${start.toLowerCase()}`)
    .replaceAll("_", " ")
    .replace(/\b(lod|uv|psnr|rdo)\b/g, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1).replace(/ db$/, " dB");
}

export const px = (length: number) => `${length}px`;
export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

export function toggled<T>(items: T[], item: T) {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
