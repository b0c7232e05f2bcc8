import { Link } from "@tanstack/react-router";
import { buttonClass } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/api";
import { count } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ClassLink } from "@/lib/wire.gen";
import { classes } from "./api";
import { dollars, hasLessons } from "./words";

/** Tells the teacher, before the lesson, that no learner's call could be made. */
export function SetupWarning({ link }: { link: ClassLink }) {
  const me = useResource(classes.me).data;
  const known = useResource(api.models).data?.models;
  if (!me || link.revoked) return null;
  const recorded = hasLessons(link) && "The first visit and levels 1 and 2 play from recordings, at no cost. ";
  if (link.recordings_only)
    return (
      <Notice tone="info">This class uses recordings only. {recorded}Nothing else will answer your learners.</Notice>
    );
  const name = link.models[0] ?? me.guide_model;
  if (!name)
    return (
      <Notice tone="warn">
        No model is set up. {recorded}Nothing {recorded && "else "}will answer your learners.{" "}
        {role === "owner" ? (
          <Link to="/setup" className={buttonClass("link")}>
            Set up a model
          </Link>
        ) : (
          "Tell whoever runs Glassbox."
        )}
      </Notice>
    );
  const model = known?.find((m) => m.name === name);
  const tokens = Math.min(link.reply_tokens, model?.maxOutput || Infinity);
  const usd = (tokens * (model?.price?.output ?? 0)) / 1e6;
  const caps = [link.learner_cap, link.class_cap, ...(me.allowance && !link.shared ? [me.allowance.cap] : [])];
  if (!caps.some((cap) => (cap.usd > 0 && cap.usd < usd) || (cap.tokens > 0 && cap.tokens < tokens))) return null;
  return (
    <Notice tone="warn">
      A cap is too small for even one call. Each call first sets aside its longest reply: {count(tokens)} tokens
      {usd > 0 && `, or ${dollars(usd)}`}. Raise the cap, or lower “Longest reply”.
    </Notice>
  );
}
