// The entry of one bundle, since a task that runs a script needs both.
export { scriptBody } from './script-body.ts';
export { taskBody } from './task-body.ts';
