import type { ComponentProps } from "react";

const boxed = "min-h-8 rounded-lg border px-3 pointer-coarse:min-h-9";
const variants = {
  primary: `${boxed} border-accent bg-accent text-on-accent not-aria-disabled:hover:brightness-110`,
  danger: `${boxed} border-danger bg-paper text-danger not-aria-disabled:hover:bg-danger-soft`,
  plain: `${boxed} bg-paper text-ink not-aria-disabled:hover:border-edge`,
  link: "min-h-6 min-w-6 rounded text-accent not-aria-disabled:hover:underline pointer-coarse:min-h-8",
};

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
}

export const buttonClass = (variant: keyof typeof variants) =>
  `inline-flex items-center justify-center gap-1.5 whitespace-nowrap font-medium text-sm aria-disabled:cursor-default aria-disabled:opacity-50 ${variants[variant]}`;

/** Unavailable buttons use aria-disabled, so that they keep the focus and can say why. */
export function Button({ variant = "plain", className = "", ...props }: ButtonProps) {
  return <button type="button" className={`${buttonClass(variant)} ${className}`} {...props} />;
}

export const LinkButton = (props: ComponentProps<"button">) => <Button variant="link" {...props} />;
