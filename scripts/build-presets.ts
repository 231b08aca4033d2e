export function buildPresets(): void {}
