import { cloneElement, type ReactNode, use, useState } from "react";
import { notFetched } from "../on-demand";
import { Icon } from "./icon";
import { MenuParts, type MenuProps } from "./menu-parts";

const load = () => import("./opened-menu");

/** Only the trigger comes with the page. The code that places and works the menu is fetched when it is first opened. */
export function Menu(props: MenuProps) {
  const [opened, setOpened] = useState<Awaited<ReturnType<typeof load>> & { byKey: boolean }>();
  if (opened) return <opened.OpenedMenu {...props} byKey={opened.byKey} />;
  const open = (byKey: boolean) => load().then(({ OpenedMenu }) => setOpened({ OpenedMenu, byKey }), notFetched);
  return cloneElement(props.trigger, {
    "aria-haspopup": "menu",
    "aria-expanded": false,
    onClick: (event) => open(event.detail === 0),
    onKeyDown: (event) => {
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      open(true);
    },
  });
}

interface MenuItemProps {
  onSelect: () => void;
  /** Makes the item one of several choices. */
  checked?: boolean;
  detail?: string;
  children: ReactNode;
}

export function MenuItem({ onSelect, checked, detail, children }: MenuItemProps) {
  const { Item, choose } = use(MenuParts);
  return (
    <Item
      {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
      className="flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1 -outline-offset-2 pointer-coarse:min-h-10 data-highlighted:bg-accent-soft"
      onSelect={() => choose(onSelect)}
    >
      <Icon name="check" className={`size-3.5 text-accent ${checked ? "" : "invisible"}`} />
      <span className="min-w-0 flex-1">{children}</span>
      {detail && <span className="data max-w-[50%] pl-3 text-right">{detail}</span>}
    </Item>
  );
}

export function MenuNote({ children }: { children: ReactNode }) {
  const { Label } = use(MenuParts);
  return <Label className="py-1 pr-2 pl-7.5 text-muted text-xs">{children}</Label>;
}

export const MenuSeparator = () => <hr className="my-1" />;
