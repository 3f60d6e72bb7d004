export interface State {
  Type: string;
  Resource?: string;
  Seconds?: number;
  Next?: string;
  Branches?: Flow[];
  ItemProcessor?: Flow;
}

export interface Flow {
  States: object;
}

/** Every state of a definition by name, those inside branches and maps included. */
export function statesOf(flow: Flow): [string, State][] {
  return Object.entries(flow.States as Record<string, State>).flatMap(([name, state]) => [
    [name, state] as [string, State],
    ...(state.Branches ?? (state.ItemProcessor ? [state.ItemProcessor] : [])).flatMap(statesOf),
  ]);
}
