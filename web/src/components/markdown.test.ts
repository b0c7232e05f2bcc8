import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import { expect, test } from "vitest";
import { joinDisplays } from "./markdown-tex";
import { plugins } from "./parsed-markdown";

const html = (text: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: plugins }, joinDisplays(text))).replace(
    /<\/?p>/g,
    "",
  );

test.each([
  "2*3*4 = 24",
  "17*23 and 5*6",
  "(1+2)*x*y",
  "2**3 + 2**4",
  "call __init__ first",
  "It costs $5 or $6.",
  "$5-$10, or 5$ and 6$",
  "$HOME/$USER and $A:$B",
  "$$ and $$$",
])("%s is shown as written", (text) => expect(html(text)).toBe(text));

test.each([
  ["*so* **2*3*4** it is", "<em>so</em> <strong>2*3*4</strong> it is"],
  ["~~old~~ <b>", "<del>old</del> &lt;b&gt;"],
  ["|a|\n|-|", "<table><thead><tr><th>a</th></tr></thead></table>"],
  ["**A**pple 很**重要**的", "<strong>A</strong>pple 很<strong>重要</strong>的"],
  ["$a*b*c$, $x$ and \\(a_1\\)", "<var>$a*b*c$</var>, <var>$x$</var> and <var>\\(a_1\\)</var>"],
  ["so\n\\[\n\\frac{1}{2}\n\\]\nthen", "so\n<var>\\[ \\frac{1}{2} \\]</var>\nthen"],
  ["$$\na\n\n+ b\n=\nc\n$$", "<var>$$ a + b = c $$</var>"],
  ["1. so\n   \\[\n   a\n   - b\n   \\]", "<ol>\n<li>so\n<var>\\[ a - b \\]</var></li>\n</ol>"],
  ["so $$a\n$$\n\nand\n\n$$\nb$$", "so <var>$$a $$</var>\nand\n<var>$$ b$$</var>"],
  ["```\n$$\n\na\n$$\n```", "<pre><code>$$\n\na\n$$\n</code></pre>"],
  ["~~~\n$$\n\na\n$$", "<pre><code>$$\n\na\n$$\n</code></pre>"],
  ["Thus: \\[\na\n+ b\n\\].", "Thus: <var>\\[ a + b \\]</var>."],
  ["It is $$ a\n+ b $$ (1)", "It is <var>$$ a + b $$</var> (1)"],
  ["- $$\n  a\n  + b\n  $$", "<ul>\n<li><var>$$ a + b $$</var></li>\n</ul>"],
  ["> $$\n> u\n> - v\n> $$", "<blockquote>\n<var>$$ u - v $$</var>\n</blockquote>"],
  ["$$ is a PID.\n\n$$\nk\n\n+ 1\n$$", "$$ is a PID.\n<var>$$ k + 1 $$</var>"],
  ["echo $$\n\n# Next\n\n$$\nk\n$$", "echo $$\n<h1>Next</h1>\n<var>$$ k $$</var>"],
  ["echo $$\n\nand then the sum\n\n$$\nk\n$$", "echo $$\nand then the sum\n<var>$$ k $$</var>"],
  ["> $$\n> x^2\n> $$", "<blockquote>\n<var>$$ x^2 $$</var>\n</blockquote>"],
  ["$5 for `$x$`, \\[1\\] and \\$y\\$", "$5 for <code>$x$</code>, [1] and $y$"],
])("%j keeps its meaning", (text, want) => expect(html(text)).toBe(want));
