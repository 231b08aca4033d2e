export function buildPrograms(): void {}
