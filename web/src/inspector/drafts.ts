import type { Edit } from "../api/types";
import { Store, useStore } from "../state/store";

export const noEdit: Edit = { settings: {} };

/** Unsaved changes by asset, so that looking at another one loses nothing. */
const drafts = new Store({ byName: new Map<string, Edit>() });

export const changeCount = (edit: Edit) => Object.keys(edit.settings).length + (edit.preset === undefined ? 0 : 1);

export function useDraft(name: string): [Edit, (edit: Edit) => void] {
  const { byName } = useStore(drafts);
  return [byName.get(name) ?? noEdit, (edit) => drafts.set({ byName: byName.set(name, edit) })];
}

export const latestDraft = (name: string) => drafts.value.byName.get(name) ?? noEdit;
