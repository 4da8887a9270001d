import { type Diagnostic, EXIT, Refusal } from '../diagnostic.ts';
import { type AgentSettings, HANDOVER_CAP, type Settings } from '../settings/schema.ts';
import type { Estimate } from './effort.ts';
import type { Terms } from './lanes.ts';

/** The portfolio, or else identical workers, which are a portfolio too. */
export function teamOf({ agents, workers, max_tasks_per_worker, handovers, ordering }: Settings): AgentSettings[] {
  if (agents.length > 0)
    return agents.map((agent) =>
      handovers && ordering !== 'interfaces' && !agent.kappa && !agent.context_budget
        ? { ...agent, kappa: HANDOVER_CAP }
        : agent,
    );
  return Array.from({ length: workers }, (_, at) => ({
    ...workerNamed(`worker-${at + 1}`),
    kappa: max_tasks_per_worker || undefined,
  }));
}

export const workerNamed = (id: string): AgentSettings => ({
  id,
  skills: ['*'],
  speed_factor: 1,
  price_per_1k_tokens: 0,
});

export const hasSkill = ({ skills = ['*'] }: { skills?: string[] }, skill: string | null) =>
  skill === null || skills.some((own) => own === '*' || own.toLowerCase() === skill.toLowerCase());

export const budgetOf = ({ context_budget }: AgentSettings) =>
  context_budget === undefined ? Infinity : Math.round(context_budget * 1000);

/** What one launch of the agent may take; Infinity for no cap. */
export const capsOf = (agent: AgentSettings) => ({ maxTasks: agent.kappa ?? Infinity, maxTokens: budgetOf(agent) });

export const canDo = (agent: AgentSettings, { skill, tokens }: Estimate) =>
  hasSkill(agent, skill) && tokens <= budgetOf(agent);

/** Refuses with exit code 1 if some task fits no agent. Caps alone never do that: they only add launches. */
export function requireTakers({ graph, estimates, team }: Terms, open: number[], file: string): void {
  const problems = open.flatMap((task): Diagnostic[] => {
    const { id, line } = graph.tasks[task]!;
    const { skill, tokens } = estimates[task]!;
    const skilled = team.filter((agent) => hasSkill(agent, skill));
    if (skilled.some((agent) => tokens <= budgetOf(agent))) return [];
    const [message, fix] =
      skilled.length === 0
        ? [
            `no agent has the skill "${skill}" that ${id} needs.`,
            "Add it to an agent's skills, or change skill_rules, default_skill or the task's (skill: …) note.",
          ]
        : [
            `${id} needs ${tokens} tokens, more than the context_budget of ${skilled.map((agent) => agent.id).join(', ')}.`,
            `Raise one context_budget to ${Math.ceil(tokens / 1000)}, or split the task.`,
          ];
    return [{ code: 'infeasible', file, line, message: `INFEASIBLE: ${message}`, fix }];
  });
  if (problems.length > 0) throw new Refusal(problems, EXIT.infeasible);
}
