import { delimiter, join } from 'node:path';
import { statOf } from './files.ts';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];

/** A picture needs no network, and Chromium would otherwise call home at every start. */
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const isFile = (path: string) => statOf(path)?.isFile() === true;

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(Boolean);
}

/** The browser that the user named or has installed. Without one, puppeteer may still have its own. */
export function findBrowser(): string | undefined {
  if (process.env.PUPPETEER_EXECUTABLE_PATH) return process.env.PUPPETEER_EXECUTABLE_PATH;
  const suffix = process.platform === 'win32' ? '.exe' : '';
  const onPath = COMMANDS.flatMap((command) => pathFolders().map((folder) => join(folder, command + suffix)));
  return [...onPath, ...installedOffPath()].find(isFile);
}

function installedOffPath(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
      (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
    );
  }
  if (process.platform !== 'win32') return [];
  const { PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programFiles32 } = process.env;
  return ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].flatMap((program) =>
    [PROGRAMFILES, programFiles32, LOCALAPPDATA].flatMap((folder) => (folder ? join(folder, program) : [])),
  );
}

/** Puppeteer's launch options. Chromium refuses to start as root with its sandbox on; everyone else keeps it. */
export function launchOptions(): { executablePath?: string; headless?: true; args: string[] } {
  const executablePath = findBrowser();
  const args = process.getuid?.() === 0 ? [...QUIET, '--no-sandbox'] : QUIET;
  return executablePath ? { executablePath, headless: true, args } : { args };
}
