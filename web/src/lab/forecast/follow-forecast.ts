import { useEffect } from "react";
import { saveInstructions } from "@/lab/session/actions";
import type { Session } from "@/lab/session/session";
import { type LabState, update, useLab } from "@/lab/session/store";
import { api } from "@/lib/api";
import type { Forecast } from "@/lib/wire.gen";

function keep(forecast: Forecast, { sessionId, branchId, instructionsTokens }: Session): void {
  update((lab) => {
    const newer = lab.forecast?.branchId === branchId && lab.forecast.seq > forecast.seq;
    const wanted = lab.session?.sessionId === sessionId && lab.session.branchId === branchId && !newer;
    return wanted ? { forecast: { ...forecast, branchId, instructionsTokens } } : {};
  });
}

/** Names what a forecast would be made from, or is empty while none can be had. */
function subject({ link, active, session, model }: LabState): string {
  if (link !== "open" || !active || active.running || !session || model?.name !== session.selectedModel) return "";
  return [session.branchId, active.seq, model.name, model.window].join();
}

/** A cache expires with no event to say so. While one should be warm, it is looked at this many times in its life. */
const looksPerLife = 20;

/** Keeps the store's forecast up to date, with one request at a time however fast the session changes. */
function followForecast(): () => void {
  let asked = "";
  let asking = false;
  let stopped = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const askAgain = () => {
    asked = "";
    ask();
  };
  const ask = async () => {
    const lab = useLab.getState();
    if (asking || stopped || subject(lab) === asked) return;
    asked = subject(lab);
    clearTimeout(timer);
    if (!asked || !lab.session) return;
    asking = true;
    const forecast = await api.forecast(lab.session.sessionId, lab.session.branchId).catch(() => undefined);
    if (stopped) return;
    if (forecast) keep(forecast, lab.session);
    else update({ forecast: undefined });
    const life = forecast?.cache.tokens ? lab.model?.cache?.seconds : 0;
    if (life) timer = setTimeout(askAgain, (1000 * life) / looksPerLife);
    asking = false;
    ask();
  };

  const unsubscribe = useLab.subscribe(ask);
  ask();
  return () => {
    stopped = true;
    clearTimeout(timer);
    unsubscribe();
  };
}

export const useForecast = () => useEffect(followForecast, []);

/** Has the provider count the next request. Counting changes nothing, so it makes no viewed branch the active one. */
export async function countExactly(): Promise<void> {
  if (!useLab.getState().viewing) await saveInstructions();
  const { session } = useLab.getState();
  if (session) keep(await api.count(session.sessionId, session.branchId), session);
}
