import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import {
  type ComponentProps,
  type ComponentType,
  lazy,
  type MouseEvent,
  type ReactElement,
  Suspense,
  use,
} from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import { isTeacher } from "@/lib/visitor";
import { MarkdownActions } from "./markdown-actions";
import { keepLiterals } from "./markdown-literals";
import { joinDisplays, texSyntax, texTree } from "./markdown-tex";
import { LinkButton } from "./ui/button";

/** With HTML switched off in the parser, a tag such as <rules> is ordinary text and stays visible. */
const tagsAsText = { disable: { null: ["htmlFlow", "htmlText"] } };

/** GitHub's Markdown is added by its parts, since remark-gfm also brings the code that writes it. */
function dialect(this: { data(): object }) {
  Object.assign(this.data(), {
    micromarkExtensions: [gfm(), tagsAsText, texSyntax],
    fromMarkdownExtensions: [gfmFromMarkdown(), texTree],
  });
}

export const plugins = [dialect, keepLiterals];

/** Loads with the first formula. Until then, or if it cannot, the TeX is shown. */
const Formula = lazy<ComponentType<{ source: string }>>(() =>
  import("./formula").catch(() => ({ default: ({ source }: { source: string }) => source })),
);

function Link({ href = "", children }: ComponentProps<"a">) {
  const follow = use(MarkdownActions).follow?.(href);
  if (!follow && !/^(https?|mailto):/i.test(href)) return children;
  // Nobody has checked an address that a model gives a child, so it is shown and cannot be followed.
  if (!follow && !isTeacher)
    return (
      <>
        {children}
        {!href.endsWith(String(children)) && ` (${href})`}
      </>
    );
  const within = (event: MouseEvent) => {
    event.preventDefault();
    follow?.();
  };
  return (
    <a href={href} {...(follow ? { onClick: within } : { title: href, target: "_blank", rel: "noreferrer" })}>
      {children}
    </a>
  );
}

/** Small models often leave a block's language out, and then its way of printing tells. */
function languageOf(label: string, code: string): string | undefined {
  if (label ? /-(m?js|javascript|node)$/i.test(label) : code.includes("console.log(")) return "javascript";
  return (label ? /-py(thon3?)?$/i.test(label) : code.includes("print(")) ? "python" : undefined;
}

function Block({ children }: ComponentProps<"pre">) {
  const { run } = use(MarkdownActions);
  const { className = "", children: code = "" } = (children as ReactElement<Record<string, string>>).props;
  const language = run && languageOf(className, code);
  if (!language) return <pre>{children}</pre>;
  return (
    <div>
      <pre>{children}</pre>
      <LinkButton onClick={() => run(language, code.trimEnd())}>Run this</LinkButton>
    </div>
  );
}

const components: Components = {
  a: Link,
  pre: Block,
  var: ({ children }) => (
    <Suspense fallback={children}>
      <Formula source={String(children)} />
    </Suspense>
  ),
  // Loading an image would let a model send what it has read to any address.
  img: ({ alt, src }) => <span className="data">[image not loaded: {[alt, src].filter(Boolean).join(", ")}]</span>,
  input: ({ checked }) => <span className="font-data">{checked ? "[x]" : "[ ]"}</span>,
};

export default function ParsedMarkdown({ text }: { text: string }) {
  return (
    <div dir="auto" className="markdown">
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {joinDisplays(text)}
      </ReactMarkdown>
    </div>
  );
}
