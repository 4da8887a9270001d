import { fail, run } from './cli/run.ts';

const args = process.argv.slice(2);
Error.stackTraceLimit = 40;
// A reader such as `head` may leave early.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
// An error in a timer or a callback would otherwise exit with 1, which means that no schedule exists.
process.on('uncaughtException', (error) => process.exit(fail(error, args)));
process.exitCode = await run(args).catch((error) => fail(error, args));
