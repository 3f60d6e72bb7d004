import type { Analyst } from '../domain/debate/roles.js';

export interface Passage {
  /** The file and heading, such as `onchain/exchange-flows.md#Inflows`. */
  id: string;
  text: string;
}

export interface Knowledge {
  /** The best passages from the analyst's own folder and the shared papers. */
  search(role: Analyst, query: string, limit: number): Promise<Passage[]>;
}
