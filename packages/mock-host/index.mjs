import host from "./index.cjs";

export const { createMockApi, driverOf, installPanelBridge, panelBridgeScript } = host;
