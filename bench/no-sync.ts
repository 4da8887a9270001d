import fs from 'node:fs';

/** No simulated run loses power, and waiting for the disk would take most of its time. Import this before the product. */
fs.fsyncSync = () => {};
