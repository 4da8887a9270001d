import frame from '../../templates/schedule-page.css?raw';
import start from '../../templates/schedule-page.js?raw';
import keys from '../../templates/schedule-page-keys.js?raw';
import live from '../../templates/schedule-page-live.js?raw';
import panelStyle from '../../templates/schedule-page-panel.css?raw';
import panel from '../../templates/schedule-page-panel.js?raw';
import state from '../../templates/schedule-page-state.js?raw';
import tasks from '../../templates/schedule-page-tasks.css?raw';

export const STYLE = [frame, tasks, panelStyle].join('\n');

/** The scripts are modules so that they can be linted and type-checked; in the page they share one scope. */
export const SCRIPT = [state, panel, keys, live, start].join('\n').replace(/^import [^;]+;\s*|^export /gm, '');
