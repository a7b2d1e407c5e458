import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets the heap grow to four times what is live before it collects.
 * This setting holds for the whole process, so commands ask for it and the library does not.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
