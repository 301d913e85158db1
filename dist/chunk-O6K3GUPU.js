import {
  shorten
} from "./chunk-RRSFXI66.js";
import {
  textOf
} from "./chunk-VR2OJPTH.js";

// plugin/dsh/briefs.ts
var ESCALATION = {
  sandbox_permissions: "Only to repeat a call that the sandbox just denied.",
  justification: "Why the user should allow it."
};
var shell = (name) => ({
  text: `Run a ${name} command in a fresh shell.`,
  parameters: {
    command: "",
    description: "A few words on what it does.",
    timeoutMs: "",
    workdir: "Use this in place of cd.",
    run_in_background: "Returns a job id for job_output.",
    ...ESCALATION
  }
});
var onRequest = (text) => ({ text, stub: "Only if the user asks for it." });
var BRIEFS = {
  bash: shell("bash"),
  pwsh: shell("PowerShell"),
  read: {
    text: "Read a text file, with line numbers.",
    parameters: { file_path: "", offset: "First line, from 1.", limit: "Number of lines." }
  },
  edit: {
    text: "Replace exact text in a file. old_string must match once, unless replace_all.",
    parameters: { file_path: "", old_string: "", new_string: "", replace_all: "", ...ESCALATION }
  },
  write: {
    text: "Create a file, or overwrite all of it.",
    parameters: { file_path: "", content: "", ...ESCALATION }
  },
  glob: { text: "Find files by name, such as **/*.ts.", parameters: { pattern: "", path: "Folder to search." } },
  grep: {
    text: "Search inside files with a regex.",
    parameters: { pattern: "", path: "File or folder.", include: "One glob, such as *.ts." }
  },
  str_replace_editor: { text: "View, create or edit a file by absolute path." },
  skill: { text: "Load a listed skill's instructions.", parameters: { name: "" } },
  read_image: { text: "Look at an image file." },
  web_search: { text: "Search the web. Give 1 to 4 queries, and cite the links you use." },
  todo_write: { text: "Keep a to-do list for long work. Send the whole list each time." },
  ask_user_question: { text: "Ask the user for a choice, a confirmation or a missing fact." },
  exit_plan_mode: {
    text: "In plan mode, submit the whole plan for approval. Write Markdown under a # heading.",
    stub: "In plan mode, submit the plan for approval."
  },
  job_list: { text: "List background jobs." },
  job_output: { text: "Read a background job's new output. You are told when a job ends, so do not poll." },
  job_kill: { text: "Stop a background job." },
  subagent: { text: "Hand a task to a new agent. It sees only your prompt, and reports back when done." },
  subagent_fork: { text: "Hand a task to an agent that sees the finished turns of this conversation." },
  send_message: { text: "Give a background agent more work." },
  list_agents: { text: "List your background agents." },
  interrupt_agent: { text: "Stop a background agent's turn." },
  create_goal: { text: "Set a goal for the user's long-running objective. Not for work that fits in one turn." },
  get_goal: { text: "Read the goal, with its id and revision." },
  update_goal: {
    text: "Change the goal. Call get_goal first. Edit, pause or resume only when the user asks. Complete only when achieved; blocked only after three rounds stuck on one thing."
  },
  ralph: onRequest("Only if the user asks for Ralph: repeat fresh agents on one objective."),
  workflow: onRequest(
    "Only if the user asks for a workflow: run plain JavaScript that drives many agents. The script may await agent(prompt, {schema}), parallel(functions) and pipeline(items, ...stages), and must return JSON. meta needs a name and a description."
  )
};
function briefPrompt(tools) {
  const has = (...names) => [...names, "run_code"].some((name) => tools.has(name));
  const changesFiles = has("write", "edit", "str_replace_editor", "bash", "pwsh");
  return [
    "You are a coding agent. Use the tools to do the task, then answer briefly.",
    has("read") && "Use read, glob and grep, not the shell, to look at files.",
    changesFiles && "Read a file before you edit or overwrite it. Check exit codes.",
    changesFiles && "Never work around a sandbox denial. Only after one, you may repeat the call once with the narrowest sandbox_permissions and a justification, which asks the user. If they refuse or approvals are off, stop and explain.",
    has("job_output") && "Collect or stop your background jobs before you finish."
  ].filter(Boolean).join("\n");
}

// plugin/dsh/code-mode.ts
var DECLARATIONS = /(?<=^```ts\n)type JsonValue = .*?(?=^```$)/ms;
var COMMENT_LINE = /^ *\/\*\* (.*) \*\/\n/gm;
function shortenDeclarations(system, sentences2) {
  return system.replace(
    DECLARATIONS,
    (code) => code.replace(COMMENT_LINE, (_line, comment) => {
      const text = shorten(comment, sentences2);
      return text && `/** ${text} */
`;
    }).replaceAll(" & Record<string, JsonValue>", "").replace(/\n +/g, " ")
  );
}

// plugin/dsh/stock-sentences.json
var stock_sentences_default = "1068b2w 10q0p0y 12b51je 12cqje1 12rpadk 131748o 13dts44 146c8b4 14acqj6 14owpf 154raea 1553tee 1556ju1 15mlu9a 161tdaj 16pkhrh 17a8wx0 187jja2 19vaq17 1ace47g 1ad7ewz 1ahe86d 1b7s7vc 1bfo5yo 1bp3y19 1c5bzzq 1clnc0u 1cytvpg 1d3g3sr 1d96khi 1docewr 1dxsv2o 1dzfp9m 1edhue 1eghicx 1es3ood 1f5faip 1fazjbk 1fmdkpm 1fquc2u 1gazd7 1gstuvg 1hb5ow0 1hh3nnx 1hkqwv3 1j0rd8b 1jszp3g 1jzar6v 1k1nzns 1kvziw5 1kxqr8 1lv5x6y 1mdqdyz 1mhvd6k 1mkd4gr 1mqrw34 1nsnw8u 1nwhjc4 1o5za53 1ofw0i9 1okw8ti 1ozccuv 1p1dunq 1p4x5wb 1p78whi 1pd3ssr 1px0ngb 1qd5wjp 1qdza6r 1qgqlb6 1qxit57 1r344uo 1s65iqs 1siuk6n 1t7j67h 1t887gv 1u4ukdu 1uhfy1n 1uomrmi 1vanfj3 1vffrae 1w0a68j 1w474lu 1wlzr5n 1wy5pd3 1yab6h3 1ymdalx 1zxq0e 23mw2g 280plh 2y3qy8 41opap 4lhrf8 4o1qsx 5erj7e 5eske1 5juyv9 65kr47 8a5wsh 8khc21 90s34 96gcyk 9sptcl acvam anmo2c azvrya bdn5i7 bgc83k bvymyh c27vl1 chnw4a cphxk0 duzoix edhtit fjngzp fmidg5 foy9ow fvt9me fwawsv g76tj0 grdfna gyv8d6 gzzbor hc8o7p hqd0tg i0cdhw i75a8o j0qgam jkv5cm k2oojx ksllkg lu4inp mxh4n5 myigsh n4ikxg n6218v nagqkr no6xgm nqa85x ooprpr osf4rs pezup7 pwjmqf q1hrcf q3klbb qg8zmr rqstsn s0v6m5 sj19vr snh6s8 sod4r t2pi21 uaav2p ugpub8 ukvd31 uop5q6 ur00w0 ut0228 uwxiys uxtsq3 vt1bu1 wdpa40 wgrirt whwiki wl26cy x92etv xxwpxb y26u5o ymsz4n yppjtj z46c6s zr8zr3 ztx3zw zyfw9u";

// plugin/dsh/dialect.ts
var KINDS = [
  [/^<system-reminder>\s*(?:A skill is|The available skill catalog)/, "skills"],
  [/^<system-reminder>/, "instructions"],
  [/^Current runtime context/, "context"],
  [/^<skill_content/, "skill"],
  [/^Attached image\(s\) from tool result/, "attachment"]
];
var startsWith = (message, start) => message !== void 0 && textOf(message).startsWith(start);
var sentences;
var dshDialect = {
  name: "DSH",
  stockSentences: () => sentences ??= new Set(stock_sentences_default.split(" ")),
  briefPrompt,
  stockPromptEnd: /^## Writing code for run_code$|(?!.)/ms,
  shortenDeclarations,
  briefs: BRIEFS,
  coreTools: /* @__PURE__ */ new Set([
    "bash",
    "pwsh",
    "read",
    "edit",
    "write",
    "glob",
    "grep",
    "str_replace_editor",
    "run_code",
    "skill"
  ]),
  skillList: /^<system-reminder>[^<]*<available_skills>(.*?)<\/available_skills>.*<\/system-reminder>/s,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? "words",
  purposeOf({ messages, tools }) {
    if (startsWith(messages.at(-1), "You are now acting as a compaction engine")) return "compaction";
    return !tools?.length && startsWith(messages[0], "Create a concise title") ? "title" : "chat";
  }
};

export {
  dshDialect
};
