import { expect, test } from "vitest";
import { asText, type Draft, keyOfPath, merge, toDraft, toParts } from "./draft";
import { isRedactionOf } from "./removals";

const draft = (texts: Draft["texts"], cards: string[] = []) => toDraft(toParts({ texts, cards }));
const [intent, boundary] = ["worksheet.intent", "worksheet.boundary"];

test("another window's field comes in, and mine stays as typed and not as redacted", () => {
  const typed = draft({ [intent]: "My name is Maya." });
  const merged = merge({
    mine: typed,
    acknowledged: typed,
    stored: draft({ [intent]: "My name is [name]." }),
    unanswered: [],
    theirs: draft({ [intent]: "My name is [name].", [boundary]: "I will write it." }),
  });
  expect(merged.draft.texts).toMatchObject({ [intent]: "My name is Maya.", [boundary]: "I will write it." });
  expect(merged.clashes).toEqual({});
});

test("a field changed on both sides loses neither", () => {
  const before = draft({ [intent]: "Why?" });
  const [mine, theirs] = [draft({ [intent]: "Why here?" }), draft({ [intent]: "Why there?" })];
  const merged = merge({ mine, acknowledged: before, stored: before, unanswered: [], theirs });
  expect([merged.draft.texts[intent], merged.clashes]).toEqual(["Why here?", { [intent]: "Why there?" }]);
});

test("my own save, whose answer was lost, is no clash", () => {
  const merged = merge({
    mine: draft({ [intent]: "My name is Maya. Why floods?" }),
    acknowledged: draft({}),
    stored: draft({}),
    unanswered: [draft({ [intent]: "My name is Maya." })],
    theirs: draft({ [intent]: "My name is [name]." }),
  });
  expect([merged.draft.texts[intent], merged.clashes]).toEqual(["My name is Maya. Why floods?", {}]);
});

test("a removed card goes, unless the other side wrote in it", () => {
  const before = draft({}, ["goneHere", "goneThere", "editedHere", "editedThere"]);
  const mine = draft({ "source_cards.editedHere.title": "A" }, ["goneThere", "editedHere", "newHere"]);
  const theirs = draft({ "source_cards.editedThere.title": "B" }, ["goneHere", "editedThere", "newThere"]);
  const merged = merge({ mine, acknowledged: before, stored: before, unanswered: [], theirs });
  expect(toParts(merged.draft).source_cards.map(({ id, title }) => [id, title])).toEqual([
    ["editedHere", "A"],
    ["newHere", ""],
    ["editedThere", "B"],
    ["newThere", ""],
  ]);
});

test("a path names the card that was in that place when it was sent", () => {
  expect(keyOfPath("source_cards.1.title", ["a", "b"])).toBe("source_cards.b.title");
});

test("the copy for the clipboard labels what was written", () => {
  expect(asText(draft({ [intent]: "Why?", "source_cards.a.title": "Floods" }, ["a"]))).toBe(
    "My question\nWhy?\n\nSource 1: Title\nFloods",
  );
});

test.each([
  ["I am [name].", "I am Maya.", true],
  ["[name] and [email]", "Maya and m@example.org", true],
  ["I am [name].", "I am .", false],
  ["I am [name]!", "I am Maya.", false],
  ["Why?", "Why? Because", false],
])("%j as a redaction of %j: %s", (saved, typed, expected) => expect(isRedactionOf(saved, typed)).toBe(expected));
