import type { Item, Label } from "@radix-ui/react-dropdown-menu";
import { type ComponentProps, createContext, type ReactElement, type ReactNode } from "react";

export interface MenuProps {
  trigger: ReactElement<ComponentProps<"button">>;
  children: ReactNode;
}

/** What an open menu lends to its rows, so that they need none of its code until then. */
export const MenuParts = createContext({} as { Item: typeof Item; Label: typeof Label; choose(run: () => void): void });
