export type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function optionalText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The objects of a list; none if it is no list. */
export function objectsIn(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** The fields of a JSON object; none if the text is not JSON, as a line that is still being written is not. */
export function fieldsIn(text: string): Fields {
  try {
    return Object(JSON.parse(text.trimStart()));
  } catch {
    return {};
  }
}
