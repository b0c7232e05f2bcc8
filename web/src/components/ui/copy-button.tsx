import { useState } from "react";
import { copyText } from "@/lib/browser";
import { useTimeout } from "@/lib/hooks";
import { announce, notify } from "@/lib/notify";
import { Button, type ButtonProps } from "./button";
import { Icon } from "./icon";

export function CopyButton({ text, children, ...props }: ButtonProps & { text: () => string }) {
  const [copied, setCopied] = useState(false);
  useTimeout(() => setCopied(false), copied && 2000);
  const copy = async () => {
    if (!(await copyText(text())))
      return notify("The browser refused to copy. Select the text and copy it by hand.", "danger");
    setCopied(true);
    announce("Copied.");
  };
  return (
    <Button {...props} onClick={copy}>
      {copied && <Icon name="check" className={`size-3.5 ${props.variant === "primary" ? "" : "text-accent"}`} />}
      {children}
    </Button>
  );
}
