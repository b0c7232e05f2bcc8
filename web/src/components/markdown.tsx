import { type ComponentType, lazy, memo, Suspense } from "react";
import { LongText } from "./ui/long-text";

const Plain = ({ text }: { text: string }) => <LongText prose text={text} limit={20_000} />;

/** The parser is a fifth of the lab's code, so it loads with the first answer. Until then, or if it cannot, text is plain. */
const Parsed = lazy<ComponentType<{ text: string }>>(() =>
  import("./parsed-markdown").catch(() => ({ default: Plain })),
);

/** Parsing more than this at once would hold up the page. */
export const longestParsed = 60_000;

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <Plain text={text} />;
  return text.length > longestParsed ? (
    plain
  ) : (
    <Suspense fallback={plain}>
      <Parsed text={text} />
    </Suspense>
  );
});
