import { expect, test } from "vitest";
test("a", () => expect(process.env.CI).toMatchSnapshot());
