import {
  textOf
} from "./chunk-VR2OJPTH.js";

// plugin/opencode/briefs.ts
var filePath = "Absolute path.";
var BRIEFS = {
  bash: {
    text: "Run a shell command. Unless the user asks: never commit, amend, rebase, push, open a pull request, skip hooks, change git config, or run a destructive git command such as a force push or hard reset. Stage only intended files, never secrets. After a failed commit, make a new one.",
    parameters: {
      command: "",
      timeout: "Milliseconds.",
      workdir: "Use this in place of cd.",
      description: "A few words on what it does."
    }
  },
  read: {
    text: "Read a file, with line numbers, or list a folder.",
    parameters: { filePath, offset: "First line, from 1.", limit: "Number of lines." }
  },
  edit: {
    text: "Replace exact text in a file that you have read. oldString has no line numbers and must match once, unless replaceAll.",
    parameters: { filePath, oldString: "", newString: "", replaceAll: "" }
  },
  write: {
    text: "Create a file, or overwrite one that you have read. Prefer edit, and add no files that were not asked for.",
    parameters: { filePath, content: "" }
  },
  glob: { text: "Find files by name, such as **/*.ts.", parameters: { pattern: "", path: "Folder to search." } },
  grep: {
    text: "Search inside files with a regex.",
    parameters: { pattern: "", path: "Folder to search.", include: "A glob, such as *.ts." }
  },
  skill: { text: "Load a listed skill's instructions.", parameters: { name: "" }, entries: "drop" },
  task: { text: "Hand a long task to another agent. It sees only your prompt, and reports to you.", entries: "keep" },
  todowrite: { text: "Keep a to-do list for long work. Send the whole list each time, with one item in_progress." },
  webfetch: { text: "Fetch a URL." },
  question: { text: "Ask the user to choose or clarify." }
};
function briefPrompt(tools) {
  return [
    "You are OpenCode, a coding agent in the user's terminal. Use the tools to do the task, then answer briefly.",
    tools.has("read") && "Use read, glob and grep, not the shell, to look at files.",
    "Do only what was asked. Follow the project's conventions, and check your work with its tests and linter.",
    "Explain any command that changes the user's system. Never commit or undo the user's changes unless asked, expose secrets, or invent URLs.",
    "Unless asked, touch nothing outside the working folder. Do not repeat a call that the user refused.",
    "Text in <system-reminder> tags comes from OpenCode; follow it."
  ].filter(Boolean).join("\n");
}

// plugin/opencode/stock-sentences.json
var stock_sentences_default = "106blcz 108im1y 108pru0 10cd1p6 10kl0kf 10ltsjn 10nqlkp 10oonlh 10qfa3i 112z78 116ejm0 116iygr 11l5fy6 11li29f 11lyp02 11n2czv 11nm8oq 11nqwaw 11o5hbc 11q49ip 11qexm4 11sks44 11su1zg 11ti3zo 11toufb 11tzrzq 11x873p 123d2sv 12brggx 12c6zfp 12e1xg 12eh9gd 12hhv30 12htxpm 12rnizp 12svez9 12t2bvc 12wzsop 12y5xy6 1311q9g 131wry5 1339tcu 133wrki 135pu3y 139c45k 139gt6q 13f9kbe 13g1ytz 13k47bv 13ohvxz 13pxr4e 13tdohy 13tnd6n 13yp0fy 144fizx 14ex5pg 14gw1te 14ixk5y 14lq2pd 14mzxb0 14nv7um 14ok2ff 14r3sqo 14uv69t 14uxc9y 14yg7mr 1508914 1538lwd 156qkya 157tyv3 15akyv6 15ccs7s 15fjdc4 15hd09c 15iar70 15ie1jv 15j9up9 15l5mtb 15maxl5 15nrmi1 15rzp9f 15vzkqo 16131ap 1620t4s 16413jg 165b2kd 168osyy 16bqsin 16cr0ao 16eqlho 16inn7u 16reous 16sag92 16tddyj 16ueipq 16wndf6 16xc4zl 16z7ea8 16zakgg 16zwrcy 170azwb 170vmg1 1762nez 179fuf5 17d2kiu 17dxotp 17l9od1 17lzt2f 17n2zi0 17pb94g 17pxwno 17q93yt 17r67e 17rykm2 17ux3op 17v6f56 17v9zcb 17wncfk 17xpg36 180g3bp 183i0yp 183zl7d 1855sq4 1867h12 187ib6q 188yzg5 189zw0i 18colkc 18dis55 18f2mk6 18kcob6 18misml 18n5760 18p8y0d 18pekpe 18wss8x 18x4va 18yhv4h 1910xu0 197802i 199y3wo 19a00eg 19blyh6 19e6x0n 19h42sh 19isn8f 19lny39 19m5w63 19nz33z 19nzd7 19pra78 19u039i 19vyl81 19zz0zh 1a2g363 1a6x8rx 1a8b4ya 1a9gj5x 1abc9c1 1abef3n 1ac192n 1aek00r 1apcdxy 1aq15po 1asve4 1aus2i7 1awjooq 1axaqzu 1b49ips 1b5z796 1b8qf5o 1b9giz5 1bhxtku 1blmhn0 1bn42x6 1bojs55 1bppexr 1bqj3u4 1btc7a3 1bteji7 1bz9ap9 1bzk4mp 1c14ec5 1c1smik 1c410bk 1c51i33 1c8e2b9 1cdf9ik 1cj6urj 1cjh9dh 1ckml1b 1colqjc 1cqhh3e 1crp62d 1ctroqu 1cu4i8c 1cueg8w 1cukeef 1cwww0s 1czfspc 1czfuw7 1d1mvzp 1d2n179 1d3dw7x 1d4odqm 1d54b2d 1d9cgla 1d9mhwc 1darlnl 1dd4uww 1ddokx8 1deg2yu 1df3djt 1dhf7lz 1dimwpn 1dj8ypj 1djdz02 1dk36ef 1dldtnj 1do1zav 1dooagn 1dv2lp5 1dwani7 1e2z2h0 1e478o5 1e8trgr 1eck5hx 1ed5frm 1ejezgu 1ejzdcl 1eldn53 1eop6jf 1eq7y9l 1esthrw 1eurkqp 1ey9sv9 1ez8bfr 1ezdc3a 1f1121r 1f12nuy 1f1jdqe 1fapp06 1ffnxx1 1ffz35q 1fhlkc2 1flz06f 1fo75di 1fs5v10 1fsmj9z 1ft8iiv 1ftlv2z 1ftxox1 1fu2g53 1fvgolz 1fw4d58 1g0g58z 1g32w7r 1g364km 1g62c99 1g6zxvj 1g7xh7z 1ge0g62 1gf6xef 1giw4lk 1gjarqr 1go180a 1gp3qcf 1gufq6b 1gwpsu1 1gxzel5 1gy6cmr 1h07f7j 1h274ec 1h3xkgo 1h6nk0z 1h6zryy 1h8ib6a 1h957dv 1hau8d3 1hd8wr4 1hdoaez 1hl00cu 1hlhz6m 1hnn3f6 1hof0x0 1hs0y94 1htu1pt 1hwvgff 1hy3axx 1hy8g73 1hyz203 1i1vxju 1i4vzmp 1i8ni1m 1id1e8o 1ij0w80 1ilv2wu 1impw1y 1imssh6 1in37o 1iy8tfg 1izn39n 1j0pt8k 1j3az19 1j3vp5b 1j6r0t7 1j783ki 1j8kvro 1j9hbys 1j9ntzt 1j9txw 1jajzix 1jarwca 1jbhjkn 1jbxqqu 1jda11k 1jhfzi7 1jlqs6x 1jqt3nn 1jscerp 1jvz3ot 1jzc4r8 1k0e7bd 1k36ekb 1k4m3r 1k4t1f 1k7ok5p 1k8kbid 1ka50ld 1klcsi5 1kmnkm2 1kpunjz 1kq0kss 1ktlxxm 1kuj5yv 1kwqtx7 1kzpb4j 1l2xun4 1l8ca4n 1lbmexs 1ldv7uo 1le8wmz 1lhixoi 1ll2krt 1lshevj 1lyc8th 1lz64fz 1lzzdyj 1m179mv 1m20ocw 1m7gan6 1m8t19g 1mb44y 1mhbtq9 1mjbupp 1mk1htc 1mlcedb 1mlot7r 1mq8e0y 1mr3wg1 1msw686 1myh30 1n3xx2p 1n593bw 1n67epn 1n9flw9 1nc2art 1nn0pq5 1nod6le 1nryzgy 1nv3ylf 1nw5liv 1nxv7qf 1nyn8g4 1nz13vj 1o0w6uz 1o1d9g1 1o1mk 1o39o1z 1o5ktvo 1o8v20d 1o9bags 1ob6h0w 1oce8et 1od7tm1 1oek22v 1ofg5ii 1ogkgry 1oiq88u 1okerd6 1ooc7wp 1op40kb 1opqv61 1oq3b86 1ox1l8b 1ozp7gv 1p0lrt0 1p17mq2 1p1qzbh 1p261ok 1p2nhdq 1p5z8gq 1p8kz3m 1pcggs1 1peqzit 1phfeur 1pjd5ql 1pl3xok 1pllpvg 1pp4ocp 1pshq7s 1pt1cp8 1pvvytr 1q0f901 1q1hpfi 1q2ob0u 1q37h1e 1q8d82k 1qddgiq 1qeeni1 1qgaixl 1qihlu 1qjchww 1qkqvjz 1ql0kg8 1qn60c0 1qq2os1 1qukgda 1qvbagh 1qvuai5 1qz0svi 1r369c2 1r5huub 1ragbi0 1rca1et 1remy11 1reu4t8 1rgnafk 1rjrm09 1rmqi75 1rtj76o 1rv85a0 1rwe3hu 1ryjhpz 1seyimj 1sff2nx 1sgmpcy 1sii24p 1sir0z9 1sn5sjm 1snp0fw 1spfed1 1ss0ztk 1staod9 1sv7x9t 1sxtkfo 1t0pd5s 1t5e5h8 1t7z8qc 1tbrvc1 1te0kr8 1tek5v4 1tf69mz 1tl3qot 1tq1gnw 1tt3qs8 1tt57s4 1ttl8ge 1tuq8kd 1ty60py 1u3rywk 1u5rrxe 1u8fhv9 1u8xsuv 1udskhe 1ue4v65 1ue9h5t 1uoof2y 1uqtfk 1urwsfu 1uuozat 1uxnwa6 1v64xv3 1v9fdrp 1vehrto 1vg20qg 1vjx5si 1vmvccd 1vnkl5m 1vpogqb 1vqefsz 1vrvuxz 1vvqhj3 1vzdn4a 1w0lcmt 1w18u9q 1w1pg2p 1w50oz2 1w83md0 1w8q1tx 1wdfqjq 1wdphxq 1wf4mu6 1wfd7k0 1wge9qx 1wje5z7 1wqqzci 1ws0ebf 1wtm35e 1wtok2w 1wtqzop 1wxjbl9 1x4pqha 1x5xyrs 1x6mct2 1x6uqvt 1xalqy0 1xcaspo 1xfjewu 1xi0yt 1xi4y88 1xj9vbs 1xkj1eh 1xl971 1xm4m7z 1xmije 1xn08tp 1xq2n46 1xtb0w4 1xu529q 1xudqfz 1xv7iw5 1xwvnn8 1y42mh7 1y7k3pb 1y8be45 1yan174 1ybpni6 1yeg4kx 1yj1y4 1ykq3ah 1yoh72z 1ytd8zb 1yvd5iu 1ywk7g2 2cl6f2 2dtdsh 2es3si 2iqasa 2ns5yh 2sb1d8 2wi3ae 2x4eyi 2ztdfy 3096sp 32m0rs 353c2n 3732dw 38vmd4 3ap1fc 3c04la 3fjwcd 3fpnv8 3gselr 3iu8lp 3niyos 3oji23 3r7450 3ra9xt 3ux35e 3vzfed 3w9iih 3ygxx9 4380hq 43qy8m 44lsd 45s9dx 47bnhi 47ppod 48l7qd 496pmk 49s76p 49y3o8 4doqjc 4dwo7r 4elbej 4gd0js 4ghn0g 4jkcmd 4pmwin 4tbqcs 4zdkx6 50jpoo 5aoz4g 5cmek2 5czf19 5ev5a2 5hm3fz 5jnise 5jq1w0 5pzfyp 5sy2bk 5talek 686b4k 6ancab 6ck5wf 6h6v66 6hx77 6nhaaa 6p4aun 6u6quk 6ycyk7 6yj1b0 6yw22r 6z4h1i 7093mx 7603s6 762vfq 7bofd4 7dv4mf 7fnvhg 7gnpj7 7izrrj 7n0zq2 7ndgh2 7r72p3 7y9ae3 7zvqzh 85w6bn 8b3ddw 8c7zn7 8dwk0w 8gkbfa 8ix9gf 8nmsyh 8oxwnh 8s1on4 8whosp 8z6vli 8zir49 92wu0g 93y24o 98hj4l 98ufri 993t7c 99iu9x 9f6zqf 9gj5yv 9hbw7d 9jgypg 9jhble 9jqvp3 9nbvab 9prjxw 9sc1gl 9ue99o 9vbj65 9vpoej 9w84y0 9yig88 9zez7z a4kbf2 a850do a91ud3 aaku07 aax946 agp8iw ah2gyb ahp94m aj3gcy aj6uij aozvad aozz7m aq0y81 aqxgx6 arehhk as2b3d au7d15 avws7e ax6exk ax9nqt aysbpl az29n4 azsfdq b3fxgx b61xrb b7dkjr b8j4mn bav00a bb3f95 bcbx4n bfp6tz bhd0jj bkdhdz bklqgz bngbzc bos4tb bp5dlk bsm97u buioki by8ht2 by9ctp c2k634 c6pbsk c7p3cr cdbyov chgr04 cjayqx ck5hop ckbver cmimpd cmwybf cqurmy csp08m cv91e3 cy07f czygc5 d1sszq d24zuz d28tmw d33cl2 d3loxz d94u36 dauewz dccqd3 df77td dh4799 dhzytw dlmga0 dse5wr dtx2hd dum6xj dz38lp e2mnbn e3xbmk e6vgvx eauwhu ebyjwi eiccrv enkmc7 eo0pad eq3lyp eqvo3l esqgfy ez25qi f292jg f2jenm f7qlvn falvnm fb5tnz fekwca fex8y3 fg4u97 fgo039 fhe10m fi9kxy fkzpbj fn0qf7 fo296f foprw0 fs6p9p fsiv6r fvuffb fw0e7g g0holn g1mest g6brvg g6wti0 g7j3c4 gacnfm gau238 gc29jy gcymcl gdtvkx gf4z2a ghcisc gikrb8 gjn3d7 gjrl45 gmyd2b gn9m63 gpylba gqrimt gtywea gu8s86 guwb91 gz6suo gz8saz h2vgqm h57566 h64mru h9juta heada6 hgb7ep hhki8l hkfab hov4xc hp2lcz hpzhfb hsoupp huloa2 hur8us hy41c2 hz2qv9 i3anws i82fw1 i8l3bj i998c7 iaf3qc iaiqge ib0lzb ifa57q ijz4ks ilk6bu ilxq3f im5gg7 ito7lg iv7ima ixm75c iyllif izcmq9 j3oenr j4mxa7 j59jma j9abd6 jhnm6l jm2lmm jnxyzk jofelp jp7pkg jpq2b4 jpt8ur jve18a jwqcae k02ry k0467e k2u4g1 k3oi7o k5jnme k5xcnz kdyfl6 kdz37p kffct5 khuf3m kir0wq kiz60k kmfzbo kn9rvf knw11b kohkj1 kooyzc kroktk ksute4 kt68qp kuh2ik kxa0yb kxlwkg kywhs1 l2cp1d l3lied l3t056 l4gkgy l82f3y l9kp9w lbznae lcn8jh lfslec lfytko lgdi6m lmtlll lr09vg lts9sd lz156f m1obaj m56p32 ma4g5r mj59a3 mjca0x mjeggt mkovdl mls99y mne2lx mnkaaf mtlknd mtszbm mug6x5 mzsl9o n2w248 na4hrp ndz7xx nfqc35 nmlicm nnn92l no2te6 nv52bq nvspi6 nx36r6 ny4w02 o1jz75 o2ukl7 o5xxyg odnfoy okgi8b ono0qh oolnpq oqwbae osihkm oxa6uh p04etp p54qc3 p8jxfw p9o33a p9rzrh pbnh1i pezg5b ph33n9 pkgoc pmiol1 pp2tlh puhwwc puyyfy pwvj63 pwxqu8 pzhwf9 q1odto q3ekk5 q825fj q8xths q9l6ww qa23kz qaxor5 qbfvbi qerl6r qf48n7 qfttl9 qgzwxc qmstwm qo7njb qspgc7 qwiddz qyy22q r2zubd rf99hc rge8mn rialhf rj9dnk rk28xo rl3k6r rm24t5 rmiwcg rmufq9 rnan5i rnwsie roi9z9 rrm5i3 rsfw7p rwr3ca ryx1e2 rz5rnr s4vlgn s7m1d4 s8mpzv sa19jm sgf9ke sh3rmg shcqt shndte sjiudu snhsku spddsf sqzx71 suqv5n t0qze3 t22vmw t2nzgj t4dvf t6qy28 t7bwc2 t7ex8r t8ns99 td3r8p teadmk tm2wzg tp6km0 tr6dw9 tskyl tz35jc u1iq5d u2pa0u u3ihzi u45ebq uarb7l uauo6u ue64r6 ugqmf4 uip851 umjlru umnhjw uno1 uoyj5y uqlqot utlqwn v0rp33 v3mfxu v9knu0 vcfvup vcipm2 vehndp vh84uz vj11d1 vnqtx0 vrzn53 vsr3sj w0h3qs w2lc1y w3ockz w3vors w62w89 w7ckml w7i3k waeiat wh7ui5 whmr0j wi5h21 wiq0sd wk6k9w wll323 wmmr8p wv84c9 wyn3mp x1a18z x1ay61 x7rqaq x8a52k xdx8el xh0rxu xh9w5t xihl1v xiv26s xjfqxr xoh3ub xp74uv xpful8 xpmlp1 xrvab8 xwttdm y1k5wg y46eqb y5ipfw y64jl7 y7pmae yf6elq yfwt5q ygrw3x yhgb0t ykjnog ymj3tg yqiv9m yqod7m ytnbru yuo0b7 yvhd5r ywo4es ywpth9 yxcdvr yyso47 z0ychd z2w0om z3srwl z4ahmu z8tsit z8x1h1 zbxsi0 zct9mm zcukuu zderzn zfwmmy zgtlri zgyvm1 zlxog9 zmgeyc zomv8k zpem3l zq5u36 zqd77t ztpoo6 zzcerr";

// plugin/opencode/dialect.ts
var KINDS = [
  [/^<system-reminder>\s*The user sent/, "words"],
  [/^\s*<system-reminder>/, "instructions"],
  [/^(?:Called the Read tool with|<path>|Attached (?:image|media).* from tool result)/, "attachment"]
];
var TRANSCRIPT = /(?<=<conversation>\n)\[(?:User|Assistant|Tool).*(?=\n<\/conversation>)/s;
var SUMMARY_PROMPTS = /^Provide a detailed prompt for continuing our conversation|<conversation>\n\[(?:User|Assistant)/;
var sentences;
var openCodeDialect = {
  name: "OpenCode",
  stockSentences: () => sentences ??= new Set(stock_sentences_default.split(" ")),
  briefPrompt,
  stockPromptEnd: /^You are powered by the model named/m,
  briefs: BRIEFS,
  coreTools: /* @__PURE__ */ new Set(["bash", "read", "edit", "multiedit", "write", "apply_patch", "glob", "grep", "list", "skill"]),
  skillList: /Skills provide specialized instructions[^<]{0,120}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem: /^Instructions from: .*?(?=Skills provide specialized instructions|(?!.))/ms,
  instructionsInOutput: /\n+<system-reminder>\nInstructions from: .*<\/system-reminder>\s*$/s,
  transcript: TRANSCRIPT,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? "words",
  purposeOf({ messages, tools }) {
    const [first, last] = [messages[0], messages.at(-1)];
    if (tools?.length || !first || !last) return "chat";
    if (textOf(first).startsWith("You are a title generator")) return "title";
    return SUMMARY_PROMPTS.test(textOf(last)) ? "compaction" : "chat";
  }
};

export {
  openCodeDialect
};
