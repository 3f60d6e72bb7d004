import { messageLabel, renderAlerts } from '../../domain/chat/render-notice.js';
import type { KeyedAlert } from '../../domain/chat/waiting-alert.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Channel } from './channel.js';
import { splitMessage } from './split-message.js';

export interface AlertMessage {
  holds: KeyedAlert[];
  /** Escaped. There are several only when one alert is too long for the channel. */
  parts: string[];
}

/** The first alerts, as many as fit one message, so that the end of an outage does not flood the chat. */
export function alertMessage(due: KeyedAlert[], channel: Channel, settings: Settings, now: number): AlertMessage {
  let message: AlertMessage = { holds: [], parts: [] };
  for (const entry of due) {
    const holds = [...message.holds, entry];
    const text = renderAlerts(
      holds.map(({ alert }) => alert),
      settings,
      now,
    );
    const parts = splitMessage(text, messageLabel(settings), channel);
    if (parts.length > 1 && holds.length > 1) break;
    message = { holds, parts };
  }
  return message;
}
