const SMALL_WORDS = new Set(["a", "an", "and", "of", "the"]);

export function titleCase(text: string): string {
  return text.replace(/\p{L}+/gu, (word, position: number) =>
    position > 0 && SMALL_WORDS.has(word) ? word : word[0].toUpperCase() + word.slice(1),
  );
}
