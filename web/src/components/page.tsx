import { Link, type LinkProps } from "@tanstack/react-router";
import { createContext, type ReactNode, use } from "react";
import { api, useAccess } from "@/lib/api";
import { forgetDrafts } from "@/lib/drafts";
import { useTitle } from "@/lib/hooks";
import { report } from "@/lib/notify";
import { setTheme, type Theme, useTheme } from "@/lib/theme";
import { may } from "@/lib/visitor";
import { Button, buttonClass } from "./ui/button";
import { Icon } from "./ui/icon";
import { Menu, MenuItem, MenuNote, MenuSeparator } from "./ui/menu";
import { EmptyState } from "./ui/notice";

/** What the shell adds to every page: a banner under the top bar, and a button before the menu. */
export const PageExtras = createContext<{ banner?: ReactNode; button?: ReactNode }>({});

export function TopBar({ home = "/", children }: { home?: LinkProps["to"]; children?: ReactNode }) {
  return (
    <>
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-3 gap-y-1.5 border-b bg-paper px-3 py-1.5 typing:hidden sm:px-4">
        <Link
          to={home}
          translate="no"
          reloadDocument={home === "/" && !may("lessons")}
          className="rounded py-1 font-semibold text-[1rem]"
        >
          Glassbox
        </Link>
        {children}
      </header>
      {use(PageExtras).banner}
    </>
  );
}

const themes: [Theme, string][] = [
  ["system", "Same as the system"],
  ["light", "Light"],
  ["dark", "Dark"],
];

const signOut = () =>
  api.logout().then(() => {
    forgetDrafts();
    useAccess.setState({ signedOut: true });
  }, report);

/** The menu on every page, after a learner's label. Its children come before the items that all pages share. */
export function AppMenu({ canSignOut, children }: { canSignOut?: boolean; children?: ReactNode }) {
  const theme = useTheme();
  const trigger = (
    <Button aria-label="Menu" className="w-8 px-0! pointer-coarse:w-9">
      <Icon name="menu" className="size-4" />
    </Button>
  );
  const menu = (
    <Menu trigger={trigger}>
      {children}
      {children && <MenuSeparator />}
      <MenuNote>Colours</MenuNote>
      {themes.map(([value, label]) => (
        <MenuItem key={value} checked={theme === value} onSelect={() => setTheme(value)}>
          {label}
        </MenuItem>
      ))}
      {canSignOut && <MenuSeparator />}
      {canSignOut && <MenuItem onSelect={signOut}>Sign out</MenuItem>}
    </Menu>
  );
  return (
    <>
      {use(PageExtras).button}
      {menu}
    </>
  );
}

interface PageProps {
  title: string;
  bar?: ReactNode;
  /** Gives a laptop's whole screen to the page. */
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, bar, wide, children }: PageProps) {
  useTitle(title);
  return (
    <div className="flex min-h-dvh flex-col">
      <TopBar>
        <div className="ml-auto flex min-w-0 items-center gap-3">{bar}</div>
      </TopBar>
      <main
        className={`mx-auto flex w-full flex-1 flex-col gap-8 px-4 ${wide ? "max-w-[100rem] py-3" : "max-w-4xl py-8 sm:py-14"}`}
      >
        {children}
      </main>
    </div>
  );
}

/** A page that says only why there is nothing else to show. */
export function MessagePage({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Page title={title}>
      <EmptyState title={title}>{children}</EmptyState>
    </Page>
  );
}

export const HomeLink = () => (
  <Link to="/" reloadDocument={!may("lessons")} className={`${buttonClass("primary")} mt-2`}>
    {may("lessons") ? "See your sessions" : "Go back"}
  </Link>
);

export function Intro({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h1 className="font-semibold text-[1.75rem] leading-tight tracking-tight">{title}</h1>
      <p className="mt-2 text-[1rem] text-muted leading-normal">{children}</p>
    </div>
  );
}
