import type { Details, Use } from "../api/types";
import { agent } from "../state/agent";
import { assetAt } from "../state/catalog";
import { AssetLink } from "../ui/AssetLink";
import { bytes, duration } from "../ui/format";

export function Facts({ details }: { details: Details }) {
  const facts = [
    ["Source", details.source],
    ["Made by", details.made_by],
    ["Preset", details.preset],
    ["Asset file", details.asset_file],
    ["Reason", details.reason],
    ["Time", details.seconds > 0 && duration(details.seconds)],
    ["Notes", details.notes.join("\n")],
  ];
  return (
    <div class="page">
      <dl class="facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </>
            ),
        )}
      </dl>
      <h3>Products</h3>
      <ul class="pairs" aria-label="Products">
        {details.products.map(({ name, size }) => (
          <li key={name}>
            <span class="name" title={name}>
              {name}
            </span>
            <span class="tally">{bytes(size)}</span>
          </li>
        ))}
      </ul>
      {details.products.length === 0 && <p class="remark">None.</p>}
    </div>
  );
}

const ways: Record<Use["how"], string> = {
  source: "as the source",
  read: "read",
  absent: "looked for, absent",
  run: "run",
  embed: "embedded",
  require: "needed at run time",
};

function UseList({ title, uses, self }: { title: string; uses: Use[]; self: string }) {
  return (
    <>
      <h3>{title}</h3>
      <ul class="pairs" aria-label={title}>
        {uses.map(({ how, name }) => {
          const asset = assetAt(name, agent.value.project?.source ?? "");
          return (
            <li>
              <span class="name" title={name}>
                {asset && asset.name !== self ? <AssetLink name={asset.name}>{name}</AssetLink> : name}
              </span>
              <span class="tally">{ways[how]}</span>
            </li>
          );
        })}
      </ul>
      {uses.length === 0 && <p class="remark">Nothing.</p>}
    </>
  );
}

export function Uses({ details }: { details: Details }) {
  return (
    <div class="page">
      <UseList title="Uses" uses={details.uses} self={details.name} />
      <UseList title="Used by" uses={details.used_by} self={details.name} />
    </div>
  );
}
