import { messageOf } from '../../domain/errors.js';
import { el, fill } from './dom.js';
import { fileSource, isReport } from './file-source.js';
import { Model } from './model.js';
import { applyTheme } from './preferences.js';
import { serverSource } from './server-source.js';
import { showPage } from './shell.js';
import { empty, message } from './widgets.js';

async function start(): Promise<void> {
  applyTheme();
  const page = document.body.appendChild(el('div', { id: 'page' }, empty('Loading…')));
  try {
    const model = await Model.open(isReport() ? fileSource : serverSource);
    showPage(page, model);
    await model.follow();
  } catch (error) {
    fill(page, el('main', '', el('p', 'notice bad', 'The records could not be read. ', message(messageOf(error)))));
  }
}

void start();
