import type { Route } from "../route.js";
import { conversationRoutes } from "./conversations.js";
import { feedbackRoutes } from "./feedback.js";
import { operationRoutes } from "./operations.js";
import { reviewRoutes } from "./review.js";
import { runRoutes } from "./runs.js";
import { scoreRoutes } from "./scores.js";

export const ROUTES: readonly Route[] = [
  ...scoreRoutes,
  ...runRoutes,
  ...conversationRoutes,
  ...feedbackRoutes,
  ...operationRoutes,
  ...reviewRoutes,
];
