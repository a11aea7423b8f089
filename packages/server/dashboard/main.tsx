import { render } from "preact";
import { App } from "./app.js";
import { manageScroll } from "./scroll.js";

manageScroll();
render(<App />, document.body);
