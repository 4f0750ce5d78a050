// Monster races. After each race eigmix says what an ideal learner believes, and the races end
// when they have settled the order. The saved file is a trial table that `eigmix fit` reads.

const query = new URLSearchParams(location.search);
const SERVICE = query.get("service") ?? "http://127.0.0.1:8000";
const MOST_RACES = 8;

const MONSTERS = ["BS", "BC", "GS", "GC"];
const PAIRS = MONSTERS.flatMap((a, i) => MONSTERS.slice(i + 1).map((b) => [a, b]));
const NOVEL_PAIRS = [["RS", "RC"], ["BT", "GT"], ["BT", "RS"]];
const COLORS = { B: ["blue", "#0072b2"], G: ["green", "#5fd3a5"], R: ["red", "#d55e00"] };
const SHAPES = {
  S: ["square", '<rect x="10" y="10" width="80" height="80" rx="8"/>'],
  C: ["circle", '<circle cx="50" cy="50" r="43"/>'],
  T: ["triangle", '<path d="M50 4 98 92H2z"/>'],
};

const jsPsych = initJsPsych({
  on_finish() {
    jsPsych.data.get().ignore("stimulus").localSave("json", `monsters-${participant}.json`);
    jsPsych.getDisplayElement().innerHTML = "<p>All done. Thank you!</p>";
  },
});
const participant = query.get("participant") ?? jsPsych.randomization.randomID(8);
jsPsych.data.addProperties({ participant, age: query.get("age") });

// The hidden order follows a rule: one cue decides, and the other breaks ties.
const order = (() => {
  const { shuffle } = jsPsych.randomization;
  const [colors, shapes] = [shuffle(["B", "G"]), shuffle(["S", "C"])];
  return Math.random() < 0.5
    ? colors.flatMap((color) => shapes.map((shape) => color + shape))
    : shapes.flatMap((shape) => colors.map((color) => color + shape));
})();
const races = [];
const podium = [];
let beliefs = null;

function picture([color, shape]) {
  const eyes = [39, 61].map((x) => `<circle cx="${x}" cy="55" r="6" fill="#111" stroke="#fff"
    stroke-width="5"/>`);
  return `<svg viewBox="0 0 100 100" role="img" aria-label="${COLORS[color][0]} ${SHAPES[shape][0]}"
    fill="${COLORS[color][1]}">${SHAPES[shape][1]}${eyes.join("")}</svg>`;
}

// Without an answer the experiment goes on, to its last race.
async function updateBeliefs() {
  beliefs = null;
  try {
    const response = await fetch(`${SERVICE}/v1/beliefs`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ task: "monsters", races }),
      signal: AbortSignal.timeout(2000),
    });
    if (!response.ok) throw new Error((await response.json()).detail);
    beliefs = (await response.json()).spaces.PERM;
  } catch (error) {
    console.warn(`No beliefs from ${SERVICE}. Is this page in EIGMIX_ALLOWED_ORIGINS?`, error);
  }
}

const screen = (settings) => ({ type: jsPsychHtmlButtonResponse, choices: ["Next"], ...settings });

const welcome = screen({
  stimulus: `<p>${MONSTERS.map(picture).join("")}</p><p>Find out how fast these monsters are.</p>`,
  data: { phase: "instructions" },
  on_finish: updateBeliefs, // jsPsych waits for it before the next screen.
});

const race = screen({
  stimulus: "<p>Which two should race?</p>",
  choices: PAIRS.map((pair) => pair.map(picture).join("")),
  grid_rows: 2,
  async on_finish(data) {
    const [a, b] = PAIRS[data.response];
    const [winner, loser] = order.filter((item) => item === a || item === b);
    const chosen = beliefs?.pairs.find(({ items }) => items.includes(a) && items.includes(b));
    races.push({ winner, loser });
    Object.assign(data, { phase: "learning", trial: races.length, item_a: a, item_b: b, winner });
    data.live_eig = chosen?.eig ?? null;
    await updateBeliefs();
  },
});

const outcome = screen({
  stimulus: () => `<p>${picture(races.at(-1).winner)} beats ${picture(races.at(-1).loser)}</p>`,
  data: { phase: "feedback" },
});

const learning = {
  timeline: [race, outcome],
  loop_function: () => races.length < MOST_RACES && !(beliefs && beliefs.entropy < 1e-9),
};

const generalization = NOVEL_PAIRS.map((pair, index) =>
  screen({
    stimulus: "<p>Here are new monsters. Which would win?</p>",
    choices: pair.map(picture),
    data: { phase: "generalization", trial: index + 1, item_a: pair[0], item_b: pair[1] },
    on_finish(data) {
      data.response = pair[data.response]; // The monster, in place of the button's number.
    },
  }),
);

const unplaced = () => MONSTERS.filter((item) => !podium.includes(item));
const ranking = ["fastest", "second", "third"].map((place) =>
  screen({
    stimulus: `<p>Fill the podium. Who is ${place}?</p>`,
    choices: () => unplaced().map(picture),
    data: { phase: "placing" },
    on_finish(data) {
      podium.push(unplaced()[data.response]);
      if (unplaced().length === 1) {
        const response = [...podium, ...unplaced()].join(">");
        Object.assign(data, { phase: "podium", trial: 1, response });
      }
    },
  }),
);

jsPsych.run([welcome, learning, ...generalization, ...ranking]);
