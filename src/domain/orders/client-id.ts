import type { Settings } from '../settings/settings.js';

const SHAPE = /^trb([A-Za-z\d]{8})[pdl][sp][A-Za-z\d]{9,19}$/;

/**
 * Carries the installation, mode and market type. The count makes it unique within the account, and the time keeps it
 * so after the account is restored from a backup.
 */
export function clientId(installation: string, exchange: Settings['exchange'], now: number, count: number): string {
  const time = Math.floor(now).toString(36).padStart(8, '0');
  return `trb${installation}${exchange.mode[0]}${exchange.market[0]}${time}${count.toString(36)}`;
}

/** The installation that placed an order, or null if no Tribunal did. */
export function installationOf(id: string): string | null {
  return SHAPE.exec(id)?.[1] ?? null;
}
