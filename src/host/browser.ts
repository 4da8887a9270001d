import { delimiter, join } from 'node:path';
import { statOf } from './files.ts';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

/** A picture needs no network, and Chromium would otherwise call home at every start. */
const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** Every place where one of these programs may be, in the folders that these variables list. */
export function placesOf(programs: string[], variables = ['PATH']): string[] {
  const folders = variables.flatMap((name) => process.env[name]?.split(delimiter) ?? []).filter(Boolean);
  return programs.flatMap((program) => folders.map((folder) => join(folder, program)));
}

/** Puppeteer's launch options, with the browser that the user named or has installed. Without one, it may have its own. */
export function launchOptions(): { executablePath?: string; headless?: true; args: string[] } {
  const places = [
    ...placesOf(COMMANDS.map((command) => (process.platform === 'win32' ? `${command}.exe` : command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...placesOf(WINDOWS_PROGRAMS, ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA']),
  ];
  const executablePath = process.env.PUPPETEER_EXECUTABLE_PATH || places.find((path) => statOf(path)?.isFile());
  // Chromium refuses to start as root with its sandbox on; everyone else keeps it.
  const args = process.getuid?.() === 0 ? [...QUIET, '--no-sandbox'] : QUIET;
  return executablePath ? { executablePath, headless: true, args } : { args };
}
